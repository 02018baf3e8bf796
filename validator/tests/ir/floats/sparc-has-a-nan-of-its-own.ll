; Its payload has all bits set.
; EXPECT @f: incorrect

target triple = "sparcv9-unknown-linux-gnu"
define float @f() {
  ret float 0x7FF8000000000000
}

; TARGET

target triple = "sparcv9-unknown-linux-gnu"
define float @f() {
  %n = fdiv float 0.0, 0.0
  %r = call float @llvm.fabs.f32(float %n)
  ret float %r
}
