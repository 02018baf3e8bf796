; The power is finite as a double.

declare float @powf(float, float) nounwind willreturn memory(errnomem: write)
define void @src() {
  %r = call float @powf(float 10.0, float 50.0)
  ret void
}

; EXPECT: incorrect
define void @tgt() {
  ret void
}
