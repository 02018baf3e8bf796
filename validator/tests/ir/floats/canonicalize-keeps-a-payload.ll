; Only an environment with one NaN may drop it.
; EXPECT @f: unknown canonical-nan

target triple = "x86_64-unknown-linux-gnu"
define float @f() {
  %r = call float @llvm.canonicalize.f32(float 0x7FF8100000000000)
  ret float %r
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"
define float @f() {
  ret float 0x7FF8000000000000
}
