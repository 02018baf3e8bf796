; The loop runs for at least a million iterations.

define i32 @src(i32 noundef range(i32 1000000, 2000000) %n) {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %l, label %d
d:
  ret i32 %j
}

; EXPECT smt-to=300: unknown no-run-ends
define i32 @tgt(i32 noundef range(i32 1000000, 2000000) %n) {
  ret i32 %n
}
