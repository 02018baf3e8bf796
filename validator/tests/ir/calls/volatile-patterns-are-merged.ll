; A volatile intrinsic without a model is an event.
; EXPECT @f: unknown

define void @f(ptr noundef %p, i32 noundef %v) {
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %p, i32 %v, i64 4, i1 true)
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %p, i32 %v, i64 4, i1 true)
  ret void
}

declare void @llvm.experimental.memset.pattern.p0.i32.i64(ptr writeonly captures(none), i32, i64, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: write) }

; TARGET

define void @f(ptr noundef %p, i32 noundef %v) {
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %p, i32 %v, i64 4, i1 true)
  ret void
}

declare void @llvm.experimental.memset.pattern.p0.i32.i64(ptr writeonly captures(none), i32, i64, i1 immarg) #0

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: write) }
