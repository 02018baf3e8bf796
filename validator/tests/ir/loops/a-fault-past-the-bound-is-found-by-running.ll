; A fault past the bound is found by running.

define i8 @src(i8 noundef %n) {
  br label %l
l:
  %i = phi i8 [0, %0], [%j, %l]
  %s = phi i8 [0, %0], [%t, %l]
  %t = add i8 %s, 3
  %j = add i8 %i, 1
  %c = icmp eq i8 %j, %n
  br i1 %c, label %e, label %l
e:
  ret i8 %t
}

; EXPECT smt-to=900: incorrect
define i8 @tgt(i8 noundef %n) {
  %m = and i8 %n, 15
  %r = mul i8 %m, 3
  ret i8 %r
}
