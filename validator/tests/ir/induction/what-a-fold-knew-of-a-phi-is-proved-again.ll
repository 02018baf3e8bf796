; What a fold knew of a phi is proved again.
; A fault that only a late iteration shows must never be `correct`.

; EXPECT smt-to=900: correct
define i64 @src1(i32 noundef %n) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %w = sext i32 %i to i64
  %t = add i64 %s, %w
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: correct
define i64 @tgt1(i32 noundef %n) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %w = zext nneg i32 %i to i64
  %t = add i64 %s, %w
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: correct
define i64 @src2(i32 noundef %n) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %w = sext i32 %i to i64
  %t = add i64 %s, %w
  %j = add i32 %i, 1
  %c = icmp ne i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: bounded | unknown | incorrect
define i64 @tgt2(i32 noundef %n) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %w = zext nneg i32 %i to i64
  %t = add i64 %s, %w
  %j = add i32 %i, 1
  %c = icmp ne i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: correct
define i64 @src3(i32 noundef %n) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %o = or i64 %s, 1
  %t = shl i64 %o, 1
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: correct
define i64 @tgt3(i32 noundef %n) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %o = or disjoint i64 %s, 1
  %t = shl i64 %o, 1
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}
