; A dominating condition reaches into the loop.
; A fault that only a late iteration shows must never be `correct`.

; EXPECT smt-to=900: correct
define i32 @src1(i32 noundef %n, i32 noundef %x) {
  %ok = icmp sgt i32 %x, 0
  br i1 %ok, label %l, label %no
no:
  ret i32 0
l:
  %s = phi i32 [%n, %0], [%t, %l]
  %h = ashr i32 %x, 1
  %t = sub i32 %s, %h
  %c = icmp eq i32 %t, 0
  br i1 %c, label %e, label %l
e:
  ret i32 %s
}

; EXPECT smt-to=900: correct
define i32 @tgt1(i32 noundef %n, i32 noundef %x) {
  %ok = icmp sgt i32 %x, 0
  br i1 %ok, label %l, label %no
no:
  ret i32 0
l:
  %s = phi i32 [%n, %0], [%t, %l]
  %h = lshr i32 %x, 1
  %t = sub i32 %s, %h
  %c = icmp eq i32 %t, 0
  br i1 %c, label %e, label %l
e:
  ret i32 %s
}

; EXPECT smt-to=900: correct
define i32 @src2(i32 noundef %n, i32 noundef %x) {
  %ok = icmp ne i32 %x, 0
  br i1 %ok, label %l, label %no
no:
  ret i32 0
l:
  %s = phi i32 [%n, %0], [%t, %l]
  %h = ashr i32 %x, 1
  %t = sub i32 %s, %h
  %c = icmp eq i32 %t, 0
  br i1 %c, label %e, label %l
e:
  ret i32 %s
}

; EXPECT smt-to=900: bounded | unknown | incorrect
define i32 @tgt2(i32 noundef %n, i32 noundef %x) {
  %ok = icmp ne i32 %x, 0
  br i1 %ok, label %l, label %no
no:
  ret i32 0
l:
  %s = phi i32 [%n, %0], [%t, %l]
  %h = lshr i32 %x, 1
  %t = sub i32 %s, %h
  %c = icmp eq i32 %t, 0
  br i1 %c, label %e, label %l
e:
  ret i32 %s
}
