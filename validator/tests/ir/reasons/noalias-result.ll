; Only the function under test is held to its noalias result.

define ptr @same(ptr %p) {
  ret ptr %p
}

define ptr @src(ptr noundef %p) {
  %r = call ptr @same(ptr %p)
  ret ptr %r
}

; EXPECT: unknown noalias-result
define ptr @tgt(ptr noundef %p) {
  %r = call noalias ptr @same(ptr %p)
  ret ptr %r
}
