; @find may return its argument, which is then returned, so it is captured.

declare ptr @find(ptr) memory(argmem: read) nounwind willreturn

define ptr @src(ptr %p) {
  %r = call ptr @find(ptr %p)
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt(ptr captures(none) %p) {
  %r = call ptr @find(ptr %p)
  ret ptr %r
}
