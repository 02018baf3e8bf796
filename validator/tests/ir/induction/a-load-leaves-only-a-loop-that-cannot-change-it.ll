; A load leaves only a loop that cannot change it.
; A fault that only a late iteration shows must never be `correct`.

; EXPECT smt-to=900: correct
define i64 @src1(i32 noundef %n, ptr noundef %p) {
  %first = load i64, ptr %p
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %v = load i64, ptr %p
  %t = add i64 %s, %v
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: correct
define i64 @tgt1(i32 noundef %n, ptr noundef %p) {
  %first = load i64, ptr %p
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %v = load i64, ptr %p
  %t = add i64 %s, %first
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: correct
define i64 @src2(i32 noundef %n, ptr noundef %p) {
  %first = load i64, ptr %p
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %v = load i64, ptr %p
  %t = add i64 %s, %v
  %late = icmp eq i32 %i, 1000000
  %w = select i1 %late, i64 0, i64 %v
  store i64 %w, ptr %p
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: bounded | unknown | incorrect
define i64 @tgt2(i32 noundef %n, ptr noundef %p) {
  %first = load i64, ptr %p
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %v = load i64, ptr %p
  %t = add i64 %s, %first
  %late = icmp eq i32 %i, 1000000
  %w = select i1 %late, i64 0, i64 %v
  store i64 %w, ptr %p
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}
