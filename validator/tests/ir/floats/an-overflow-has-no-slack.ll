; The result is finite as a double.

define i1 @src() {
  %r = call float @llvm.exp.f32(float 200.0)
  %c = fcmp oeq float %r, 0x7FF0000000000000
  ret i1 %c
}

; EXPECT: incorrect
define i1 @tgt() {
  ret i1 false
}

declare float @llvm.exp.f32(float)
