; EXPECT @f: unknown calling-convention
define void @f(ptr %p, i32 %n) {
  call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %n, i1 false)
  ret void
}

declare void @llvm.memset.p0.i32(ptr writeonly captures(none), i8, i32, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: write) }
; TARGET
declare ptr @memset(ptr, i32, i32)

define void @f(ptr %p, i32 %n) {
  %1 = call ptr @memset(ptr %p, i32 0, i32 %n)
  ret void
}
