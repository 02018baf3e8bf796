; The allocation lies apart from whichever object might own its address.

declare ptr @malloc(i64)
declare void @use(ptr)
define void @src(i32 %x) {
  %p = call ptr @malloc(i64 4)
  store volatile i32 %x, ptr %p
  call void @use(ptr %p)
  ret void
}
; EXPECT: correct
define void @tgt(i32 %x) {
  %p = call ptr @malloc(i64 4)
  store volatile i32 %x, ptr %p
  call void @use(ptr %p)
  ret void
}
define i32 @src2(i32 %x) {
  %p = call ptr @malloc(i64 4)
  %v = load volatile i32, ptr %p
  ret i32 %v
}
; EXPECT: correct
define i32 @tgt2(i32 %x) {
  %p = call ptr @malloc(i64 4)
  %v = load volatile i32, ptr %p
  ret i32 %v
}
