; EXPECT @f: unknown library-call
declare ptr @memcpy(ptr, ptr, i64)

define void @f(ptr %a, ptr %b) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %a, ptr %b, i64 64, i1 false)
  ret void
}

declare void @llvm.memcpy.inline.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
; TARGET
declare ptr @memcpy(ptr, ptr, i64)

define void @f(ptr %a, ptr %b) {
  %1 = call ptr @memcpy(ptr %a, ptr %b, i64 64)
  ret void
}
