; passes: sroa
; expect: miscompile
; why: Afterwards object1 holds the bytes 00 00 00 00 00 poison undef undef undef undef undef undef in the source and the bytes 00 00 00 00 poison poison poison poison undef undef undef undef in the target.
; llvm: 23.1.3
; lines: 13
; format: 1

declare void @llvm.memcpy.p0.p0.i8(ptr, ptr, i8, i1)

define i32 @f(ptr %p) {
entry:
  %v0 = alloca ptr, align 8
  %v1 = alloca [12 x i8], align 16
  call void @llvm.memcpy.p0.p0.i8(ptr %v1, ptr %p, i8 6, i1 false)
  store ptr %v1, ptr %v0, align 8
  %v2 = load ptr, ptr %v0, align 8
  call void @llvm.memcpy.p0.p0.i8(ptr %p, ptr %v2, i8 12, i1 false)
  %v3 = getelementptr i32, ptr %v2, i8 1
  %v4 = load i32, ptr %v3, align 4
  ret i32 %v4
}
