; `localexec` does not link into a library.
; EXPECT @a: unknown
; EXPECT @f: correct

target triple = "x86_64-unknown-linux-gnu"
@a = internal thread_local global i32 0

define ptr @f() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @a)
  ret ptr %p
}

declare nonnull ptr @llvm.threadlocal.address.p0(ptr nonnull) #0
attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

; TARGET

target triple = "x86_64-unknown-linux-gnu"
@a = internal thread_local(localexec) global i32 0

define ptr @f() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @a)
  ret ptr %p
}

declare nonnull ptr @llvm.threadlocal.address.p0(ptr nonnull) #0
attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
