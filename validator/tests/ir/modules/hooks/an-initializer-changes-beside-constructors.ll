; The constructors are as before, so they explain no other initializer.
; EXPECT @y: incorrect
; EXPECT @a: correct
; EXPECT @b: correct

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @a, ptr null }]
@y = global i32 1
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

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @a, ptr null }]
@y = global i32 2
declare void @h(i32)

define internal void @a() {
  call void @h(i32 1)
  ret void
}

define internal void @b() {
  call void @h(i32 2)
  ret void
}
