; The source may take -0 for +0 too.

define double @src1(double noundef %x) {
  %r = call nsz double @llvm.powi.f64.i32(double %x, i32 -1)
  ret double %r
}

; EXPECT: unknown transcendental
define double @tgt1(double noundef %x) {
  %r = fdiv nsz double 1.0, %x
  ret double %r
}
