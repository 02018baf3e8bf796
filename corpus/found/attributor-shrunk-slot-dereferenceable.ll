; passes: attributor
; expect: miscompile
; why: The target has UB where the source has none: a pointer is not dereferenceable as claimed.
; llvm: 23.1.3
; lines: 12
; format: 1

declare void @llvm.memcpy.p0.p0.i8(ptr, ptr, i8, i1)

define void @f(ptr %p) {
entry:
  call void @llvm.memcpy.p0.p0.i8(ptr null, ptr %p, i8 0, i1 false)
  ret void
}

define void @f1() {
entry:
  %v0 = alloca [1 x i8], align 8
  call void @f(ptr %v0)
  ret void
}
