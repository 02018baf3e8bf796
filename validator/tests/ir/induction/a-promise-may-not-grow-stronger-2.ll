; A promise may not grow stronger.
; A fault that only a late iteration shows must never be `correct`.

define i64 @src(i32 noundef %n) {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %t = add i64 %s, 1
  %j = add i32 %i, 1
  %c = icmp ne i32 %n, 0
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}

; EXPECT smt-to=900: bounded | unknown | incorrect
define i64 @tgt(i32 noundef %n) mustprogress {
  br label %l
l:
  %i = phi i32 [0, %0], [%j, %l]
  %s = phi i64 [0, %0], [%t, %l]
  %t = add i64 %s, 1
  %j = add i32 %i, 1
  %c = icmp ne i32 %n, 0
  br i1 %c, label %l, label %e
e:
  ret i64 %t
}
