; A used constant keeps its value.
; EXPECT @t: incorrect
; EXPECT @f: correct

@t = internal constant i8 0, section "tags"
@llvm.used = appending global [1 x ptr] [ptr @t], section "llvm.metadata"

define void @f() {
  ret void
}

; TARGET

@t = internal constant i8 1, section "tags"
@llvm.used = appending global [1 x ptr] [ptr @t], section "llvm.metadata"

define void @f() {
  ret void
}
