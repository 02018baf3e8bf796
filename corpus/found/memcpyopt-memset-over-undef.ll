; passes: memcpyopt
; expect: miscompile
; why: Afterwards object1 holds the bytes undef in the source and the bytes poison in the target.
; llvm: 23.1.3
; lines: 9
; format: 1

define void @f(ptr %p, i8 %x, i8 %y) {
entry:
  %v0 = alloca [1 x i8], align 8
  call void @llvm.memset.p0.i8(ptr %v0, i8 %x, i8 %y, i1 false)
  call void @llvm.memcpy.p0.p0.i8(ptr %p, ptr %v0, i8 1, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i8(ptr, ptr, i8, i1)

declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)
