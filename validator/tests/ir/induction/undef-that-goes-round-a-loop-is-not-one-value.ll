; Undef that goes round a loop is not one value.
; A fault that only a late iteration shows must never be `correct`.

; EXPECT smt-to=900: correct
define i64 @src(i32 noundef %n, ptr noundef %p) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %late = icmp eq i32 %i, 1000000
  %d = shl i64 %s, 1
  store i64 %d, ptr %p
  %t = select i1 %late, i64 undef, i64 0
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: bounded | unknown | incorrect
define i64 @tgt(i32 noundef %n, ptr noundef %p) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %late = icmp eq i32 %i, 1000000
  %d = add i64 %s, %s
  store i64 %d, ptr %p
  %t = select i1 %late, i64 undef, i64 0
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}
