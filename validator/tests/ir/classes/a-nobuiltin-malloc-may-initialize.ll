; Its bytes are not known to be undef.
; EXPECT @f: incorrect

declare ptr @malloc(i64) #0

define void @f(ptr %p) {
  %a = call ptr @malloc(i64 4)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 4, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

attributes #0 = { nobuiltin }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }

; TARGET

declare ptr @malloc(i64) #0

define void @f(ptr %p) {
  %a = call ptr @malloc(i64 4)
  ret void
}

attributes #0 = { nobuiltin }
