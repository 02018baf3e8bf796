; The callee cannot get at the result in another way, even if it never returns.
; EXPECT @f: correct

declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)
declare void @ext0()
declare void @llvm.memcpy.p0.p0.i8(ptr, ptr, i8, i1)

define void @f(ptr dead_on_unwind noalias writable sret({ i8 }) %p) {
entry:
  %v0 = alloca [1 x i8], align 4
  call void @llvm.memset.p0.i8(ptr %v0, i8 0, i8 1, i1 false)
  call void @ext0()
  call void @llvm.memcpy.p0.p0.i8(ptr align 4 %p, ptr %v0, i8 1, i1 false)
  ret void
}

; TARGET

declare void @llvm.memset.p0.i8(ptr writeonly captures(none), i8, i8, i1 immarg) #0
declare void @ext0()
declare void @llvm.memcpy.p0.p0.i8(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i8, i1 immarg) #1

define void @f(ptr dead_on_unwind noalias writable sret({ i8 }) %p) {
entry:
  %v0 = alloca [1 x i8], align 4
  call void @llvm.memset.p0.i8(ptr %p, i8 0, i8 1, i1 false)
  call void @ext0()
  ret void
}

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
