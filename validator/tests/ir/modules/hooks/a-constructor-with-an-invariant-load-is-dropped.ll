; That a variable gets its initializer is no change of it.
; EXPECT @llvm.global_ctors: incorrect

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @a, ptr null }]
@g = global i32 0
declare void @h(i32)

define internal void @a() {
  %v = load i32, ptr @g, !invariant.load !{}
  call void @h(i32 %v)
  ret void
}

; TARGET

@g = global i32 0
