; Any other bound is stated.

; EXPECT smt-to=900: correct | bounded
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

; EXPECT smt-to=900: bounded
define i8 @tgt1(i8 noundef %n) {
  %r = mul i8 %n, 3
  ret i8 %r
}

; EXPECT smt-to=900: incorrect
define i8 @tgt2(i8 noundef %n) {
  %r = mul i8 %n, 4
  ret i8 %r
}
