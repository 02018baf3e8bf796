; LLVM takes the distance in a relative table to fit.

@g = global i8 0
@t = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @g to i64), i64 ptrtoint (ptr @t to i64)) to i32)

define ptr @src() {
  %r = call ptr @llvm.load.relative.i32(ptr @t, i32 0)
  ret ptr %r
}

; EXPECT: unknown relative-pointer
define ptr @tgt() {
  ret ptr @g
}
