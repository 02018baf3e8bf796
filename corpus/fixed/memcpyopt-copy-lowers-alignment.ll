; passes: memcpyopt
; expect: miscompile
; why: The target has UB where the source has none: an access through a poison or undef pointer.
; llvm: 22.1.8
; clean-on: 23
; origin: seed 5, case 36314, profile memory
; lines: 10
; format: 1

declare void @llvm.memcpy.p0.p0.i8(ptr, ptr, i8, i1)

define void @f(ptr %p) {
entry:
  %v0 = alloca [24 x i8], align 16
  %v1 = alloca [24 x i8], align 8
  call void @llvm.memcpy.p0.p0.i8(ptr align 16 %v0, ptr %p, i8 1, i1 false)
  call void @llvm.memcpy.p0.p0.i8(ptr %v1, ptr %v0, i8 1, i1 false)
  call void @llvm.memcpy.p0.p0.i8(ptr %v0, ptr %v1, i8 24, i1 false)
  ret void
}
