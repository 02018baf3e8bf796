; malloc changes inaccessible memory, which the added memory(none) rules out; callers could then merge two allocations.

declare ptr @malloc(i64)

define ptr @src() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt() memory(none) {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}
