; A loop that keeps its shape is proved.
; A fault that only a late iteration shows must never be `correct`.

; EXPECT smt-to=900: correct
define i64 @src(i32 noundef %n, i64 %x) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %m = mul i64 %s, 2
  %t = add i64 %m, %x
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: correct
define i64 @tgt1(i32 noundef %n, i64 %x) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %m = shl i64 %s, 1
  %t = add i64 %m, %x
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: correct
define i64 @tgt2(i32 noundef %n, i64 %x) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %m = mul i64 %s, 2
  %t = add i64 %m, %x
  %j = add nsw i32 %i, 1
  %c = icmp sgt i32 %n, %j
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: bounded | unknown | incorrect
define i64 @tgt3(i32 noundef %n, i64 %x) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %m = mul i64 %s, 2
  %late = icmp eq i32 %i, 1000000
  %u = add i64 %m, %x
  %t = select i1 %late, i64 0, i64 %u
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}
