; A followed function that returns what it promises not to capture may have UB.

define ptr @same(ptr captures(none) %p) {
  ret ptr %p
}

define ptr @src(ptr noundef %p) {
  %r = call ptr @same(ptr %p)
  ret ptr %r
}

; EXPECT: unknown returned-uncaptured
define noundef ptr @tgt(ptr noundef %p) {
  %r = call ptr @same(ptr %p)
  ret ptr %r
}
