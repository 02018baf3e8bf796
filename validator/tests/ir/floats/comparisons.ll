; Comparisons.

; EXPECT: correct
define i1 @src1(float %x, float %y) {
  %c = fcmp olt float %x, %y
  %r = xor i1 %c, true
  ret i1 %r
}

; EXPECT: correct
define i1 @tgt1a(float %x, float %y) {
  %r = fcmp uge float %x, %y
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt1b(float %x, float %y) {
  %r = fcmp oge float %x, %y
  ret i1 %r
}

; EXPECT: correct
define i1 @src2(double noundef %x) {
  %r = call i1 @llvm.is.fpclass.f64(double %x, i32 96)
  ret i1 %r
}

; EXPECT: correct
define i1 @tgt2a(double noundef %x) {
  %r = fcmp oeq double %x, 0.0
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt2b(double noundef %x) {
  %r = fcmp ueq double %x, 0.0
  ret i1 %r
}
