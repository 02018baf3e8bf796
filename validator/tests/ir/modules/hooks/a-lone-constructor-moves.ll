; Another module's constructor can tell that this one now runs later.
; EXPECT @llvm.global_ctors: incorrect
; EXPECT @a: correct
; EXPECT @b: correct

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @a, ptr null }]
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

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @a, ptr null }]
declare void @h(i32)

define internal void @a() {
  call void @h(i32 1)
  ret void
}

define internal void @b() {
  call void @h(i32 2)
  ret void
}
