; The call that stays may write @g, but it is not known which of the source's it is.

@g = global i32 0

declare ptr @get(i64) allockind("alloc,uninitialized") allocsize(0)

define ptr @src() {
  %unused = call ptr @get(i64 4)
  %p = call ptr @get(i64 4)
  ret ptr %p
}

; EXPECT: unknown allocator-effects
define ptr @tgt() {
  %p = call ptr @get(i64 4)
  ret ptr %p
}
