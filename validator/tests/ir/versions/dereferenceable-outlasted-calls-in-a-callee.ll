; Up to LLVM 22 no callee frees such a parameter.
; EXPECT @f: correct
; EXPECT @f1: correct

declare void @ext0()
declare void @ext1(ptr)

define void @f(ptr dereferenceable(4) %p) {
entry:
  call void @ext0()
  call void @ext1(ptr %p)
  ret void
}

define void @f1(ptr %p) {
entry:
  call void @f(ptr %p)
  ret void
}

; TARGET

declare void @ext0()
declare void @ext1(ptr)

define void @f(ptr dereferenceable(4) %p) {
entry:
  call void @ext0()
  call void @ext1(ptr %p)
  ret void
}

define void @f1(ptr %p) {
entry:
  call void @ext0()
  call void @ext1(ptr dereferenceable(4) %p)
  ret void
}
