; EXPECT @f: incorrect
@t = thread_local global i32 0

define i32 @f(ptr %q) {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @t)
  store i32 1, ptr %p, align 4
  store i32 2, ptr %q, align 4
  %r = load i32, ptr %p, align 4
  ret i32 %r
}

declare nonnull ptr @llvm.threadlocal.address.p0(ptr nonnull) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; TARGET
@t = thread_local global i32 0

define i32 @f(ptr %q) {
  %p = call noalias ptr @llvm.threadlocal.address.p0(ptr @t)
  store i32 1, ptr %p, align 4
  store i32 2, ptr %q, align 4
  %r = load i32, ptr %p, align 4
  ret i32 %r
}

declare nonnull ptr @llvm.threadlocal.address.p0(ptr nonnull) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
