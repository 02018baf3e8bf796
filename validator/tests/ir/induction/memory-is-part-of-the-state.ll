; Memory is part of the state.
; A fault that only a late iteration shows must never be `correct`.

; EXPECT smt-to=900: correct
define i64 @src(i32 noundef %n, ptr noundef %p) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %q = getelementptr i64, ptr %p, i32 %i
  %t = load i64, ptr %q
  store i64 %s, ptr %q
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: correct
define i64 @tgt1(i32 noundef %n, ptr noundef %p) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %q = getelementptr [8 x i8], ptr %p, i32 %i
  %t = load i64, ptr %q
  store i64 %s, ptr %q
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: bounded | unknown | incorrect
define i64 @tgt2(i32 noundef %n, ptr noundef %p) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %q = getelementptr i64, ptr %p, i32 %i
  %t = load i64, ptr %q
  %late = icmp eq i32 %i, 1000000
  %v = select i1 %late, i64 0, i64 %s
  store i64 %v, ptr %q
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}
