; Also before LLVM 23.

declare float @h(float) memory(none) nounwind willreturn

define float @src() {
  %r = call nsz float @h(float -0.0)
  ret float %r
}

; EXPECT: unknown nsz-call
define float @tgt() {
  %r = call nsz float @h(float 0.0)
  ret float %r
}
