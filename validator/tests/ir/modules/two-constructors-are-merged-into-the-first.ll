; Nothing else calls it.
; EXPECT @llvm.global_ctors: correct
; EXPECT @a: unknown helper-differs

declare void @tick(i32)
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 100, ptr @a, ptr null }, { i32, ptr, ptr } { i32 100, ptr @b, ptr null }]
define internal void @b() {
  call void @tick(i32 2)
  ret void
}

define internal void @a() {
  call void @tick(i32 1)
  ret void
}

; TARGET

declare void @tick(i32)
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 100, ptr @a, ptr null }]
define internal void @a() {
  call void @tick(i32 1)
  call void @tick(i32 2)
  ret void
}
