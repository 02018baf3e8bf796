; Code that LLVM cannot see may write it.
; EXPECT @v: incorrect
; EXPECT @f: correct

@v = internal global i32 1, align 4
@llvm.used = appending global [1 x ptr] [ptr @v], section "llvm.metadata"
define void @f() {
  ret void
}

; TARGET

@v = internal constant i32 1, align 4
@llvm.used = appending global [1 x ptr] [ptr @v], section "llvm.metadata"
define void @f() {
  ret void
}
