; passes: memcpyopt
; expect: miscompile
; why: Afterwards object1 holds the bytes 00 00 00 00 00 00 00 00 00 00 00 00 01 00 00 00 in the source and the bytes 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 in the target.
; llvm: 22.1.8
; clean-on: 23
; origin: seed 5, case 78647, mutated from transfers.ll, @move_inside_fill
; lines: 9
; format: 1

define void @f(ptr %p) {
entry:
  call void @llvm.memset.p0.i8(ptr %p, i8 0, i8 16, i1 false)
  %v0 = getelementptr i8, ptr %p, i64 4
  call void @llvm.memmove.p0.p0.i8(ptr %p, ptr %v0, i8 14, i1 false)
  ret void
}

declare void @llvm.memmove.p0.p0.i8(ptr, ptr, i8, i1)

declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)
