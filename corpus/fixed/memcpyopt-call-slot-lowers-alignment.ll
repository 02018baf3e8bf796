; passes: memcpyopt
; expect: miscompile
; why: The target has UB where the source has none: a misaligned access.
; llvm: 22.1.8
; clean-on: 23
; lines: 10
; format: 1

define void @f(ptr %p) {
entry:
  %v0 = alloca [12 x i8], align 8
  %v1 = alloca [12 x i8], align 16
  call void @llvm.memset.p0.i64(ptr align 8 %v0, i8 0, i64 12, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %v1, ptr %v0, i64 12, i1 false)
  store i8 1, ptr %v1, align 16
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr align 16 %v1, i64 12, i1 false)
  ret void
}
