; A tail call does not access the variadic arguments of its caller.

target triple = "x86_64-unknown-linux-gnu"

declare void @use(ptr)

define void @src(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  call void @use(ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

; EXPECT: unknown tail-after-va-start
define void @tail(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  tail call void @use(ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

; EXPECT: incorrect
define void @ended_early(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  call void @use(ptr %list)
  ret void
}
