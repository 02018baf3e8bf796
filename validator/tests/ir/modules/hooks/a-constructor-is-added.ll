; The target runs a function that the source does not.
; EXPECT @f: correct
; EXPECT @llvm.global_ctors: incorrect

declare void @h(i32)

define internal void @a() {
  call void @h(i32 1)
  ret void
}

define internal void @b() {
  call void @h(i32 2)
  ret void
}

define void @f() {
  ret void
}

; TARGET

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @a, ptr null }]
declare void @h(i32)

define internal void @a() {
  call void @h(i32 1)
  ret void
}

define internal void @b() {
  call void @h(i32 2)
  ret void
}

define void @f() {
  ret void
}
