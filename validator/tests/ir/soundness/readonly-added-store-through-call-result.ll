; @find may return a pointer based on %p, and the store through it breaks the added readonly.

declare ptr @find(ptr) memory(argmem: read) nounwind willreturn

define void @src(ptr %p) {
  %r = call ptr @find(ptr %p)
  store i8 0, ptr %r
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr readonly %p) {
  %r = call ptr @find(ptr %p)
  store i8 0, ptr %r
  ret void
}
