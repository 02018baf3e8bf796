; A bound that covers every run is a proof.

; EXPECT smt-to=900: correct
define i8 @src() {
  br label %l
l:
  %i = phi i8 [0, %0], [%j, %l]
  %s = phi i8 [0, %0], [%t, %l]
  %t = add i8 %s, 3
  %j = add i8 %i, 1
  %c = icmp eq i8 %j, 40
  br i1 %c, label %e, label %l
e:
  ret i8 %t
}

; EXPECT smt-to=900: correct
define i8 @tgt1() {
  ret i8 120
}

; EXPECT smt-to=900: incorrect
define i8 @tgt2() {
  ret i8 117
}
