; With %p pointing to errno the source is defined, and the target stores another value.

declare ptr @__errno_location() memory(none) nounwind willreturn

define void @src() memory(errnomem: write) {
  %p = call ptr @__errno_location()
  store i32 1, ptr %p
  ret void
}

; EXPECT: incorrect
define void @tgt() memory(errnomem: write) {
  %p = call ptr @__errno_location()
  store i32 2, ptr %p
  ret void
}
