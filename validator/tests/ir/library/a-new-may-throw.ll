; Where the heap is short, `new` throws, and the caller sees what was stored before.

@g = global i32 0

declare ptr @_Znwm(i64)

define ptr @src() {
  store i32 1, ptr @g
  %p = call ptr @_Znwm(i64 4)
  store i32 2, ptr @g
  ret ptr %p
}

; EXPECT: incorrect
define ptr @tgt() {
  %p = call ptr @_Znwm(i64 4)
  store i32 2, ptr @g
  ret ptr %p
}
