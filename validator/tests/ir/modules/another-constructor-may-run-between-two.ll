; It would see the first store.
; EXPECT @llvm.global_ctors: unknown
; EXPECT @b: correct

@x = global i32 0
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 100, ptr @a, ptr null }, { i32, ptr, ptr } { i32 200, ptr @b, ptr null }]
define internal void @a() {
  store i32 1, ptr @x
  ret void
}

define internal void @b() {
  store i32 2, ptr @x
  ret void
}

; TARGET

@x = global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @b, ptr null }]
define internal void @b() {
  store i32 2, ptr @x
  ret void
}
