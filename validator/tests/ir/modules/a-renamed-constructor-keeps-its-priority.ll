; Other modules run between the two.
; EXPECT @llvm.global_ctors: incorrect

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @a, ptr null }]
declare void @ext()

define internal void @a() {
  call void @ext()
  ret void
}

; TARGET

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @b, ptr null }]
declare void @ext()

define internal void @b() {
  call void @ext()
  ret void
}
