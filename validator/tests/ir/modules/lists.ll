; An empty constructor may go, and so may a second mention. What is to be kept may not.
; EXPECT @llvm.compiler.used: incorrect global

@a = internal constant i8 1
@b = internal constant i8 2
@llvm.used = appending global [2 x ptr] [ptr @a, ptr @a], section "llvm.metadata"
@llvm.compiler.used = appending global [2 x ptr] [ptr @a, ptr @b], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 9, ptr @empty, ptr null }]

define internal void @empty() {
  ret void
}

; TARGET

@a = internal constant i8 1
@llvm.used = appending global [1 x ptr] [ptr @a], section "llvm.metadata"
