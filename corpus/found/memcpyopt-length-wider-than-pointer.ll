; passes: memcpyopt
; expect: hang
; why: still running after 0.6 s of CPU time
; llvm: 22.1.8
; origin: seed 2026, case 177784, mutated from profile memory
; lines: 10
; format: 1

target datalayout = "E-p:32:32-i64:64-n32"

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @f(ptr %p, i64 %x) {
entry:
  %v0 = alloca [1 x i8], align 8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %x, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %v0, i64 -9223372036854775808, i1 false)
  ret void
}
