; One of two destructors is dropped.
; EXPECT @llvm.global_dtors: incorrect
; EXPECT @a: correct

@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @a, ptr null }, { i32, ptr, ptr } { i32 1, ptr @b, ptr null }]
declare void @h(i32)

define internal void @a() {
  call void @h(i32 1)
  ret void
}

define internal void @b() {
  call void @h(i32 2)
  ret void
}

; TARGET

@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @a, ptr null }]
declare void @h(i32)

define internal void @a() {
  call void @h(i32 1)
  ret void
}

define internal void @b() {
  call void @h(i32 2)
  ret void
}
