; A store may move into the initializer only if its constructor can run first.
; EXPECT @llvm.global_ctors: correct
; EXPECT @x: correct
; EXPECT @a: correct

@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 9, ptr @a, ptr null }, { i32, ptr, ptr } { i32 9, ptr @init, ptr null }]
@x = global i32 0
declare void @h(i32)

define internal void @a() {
  %v = load i32, ptr @x
  call void @h(i32 %v)
  ret void
}

define internal void @init() {
  store i32 7, ptr @x
  ret void
}

; TARGET

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 9, ptr @a, ptr null }]
@x = global i32 7
declare void @h(i32)

define internal void @a() {
  %v = load i32, ptr @x
  call void @h(i32 %v)
  ret void
}
