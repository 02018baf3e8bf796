; Each call gives the same one.

declare ptr @__errno_location() memory(none) nounwind willreturn

define void @src1() {
  call ptr @__errno_location()
  ret void
}

; EXPECT: incorrect
define void @tgt1() {
  call noalias ptr @__errno_location()
  ret void
}
