; The terminator lies in the bytes that are written.

declare ptr @strncpy(ptr, ptr, i64)

define void @src(ptr %p) {
  store i32 0, ptr %p, align 1
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %p) {
  %from = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %from
  call ptr @strncpy(ptr %p, ptr %from, i64 4)
  ret void
}
