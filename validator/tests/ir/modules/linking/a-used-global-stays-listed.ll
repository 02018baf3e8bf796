; A used global stays listed.
; EXPECT @llvm.used: incorrect
; EXPECT @f: correct

@t = internal constant i8 0
@llvm.used = appending global [1 x ptr] [ptr @t], section "llvm.metadata"

define void @f() {
  ret void
}

; TARGET

@t = internal constant i8 0

define void @f() {
  ret void
}
