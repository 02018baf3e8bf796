; @u neither frees nor keeps the new object, so it can still be loaded afterwards.

declare ptr @malloc(i64)
declare void @u(ptr captures(none) nofree) nosync

define void @src() {
  %p = call ptr @malloc(i64 4)
  store i8 0, ptr %p
  call void @u(ptr %p)
  ret void
}

; EXPECT: correct
define void @tgt() {
  %p = call ptr @malloc(i64 4)
  store i8 0, ptr %p
  call void @u(ptr %p)
  %v = load i8, ptr %p
  ret void
}
