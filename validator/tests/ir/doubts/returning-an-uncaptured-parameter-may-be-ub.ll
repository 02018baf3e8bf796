; Returning an uncaptured parameter may be UB.

define ptr @src(ptr noundef captures(none) %p) {
  ret ptr %p
}

; EXPECT: unknown returned-uncaptured
define noundef ptr @tgt(ptr noundef captures(none) %p) {
  ret ptr %p
}
