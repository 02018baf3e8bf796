; A size that wraps, or a start before the object, does not excuse the first byte.

declare ptr @memrchr(ptr, i32, i64)

define ptr @src(ptr %p, i64 %n) {
  %some = icmp ne i64 %n, 0
  call void @llvm.assume(i1 %some)
  %r = call ptr @memrchr(ptr %p, i32 1, i64 %n)
  ret ptr %r
}

; EXPECT: bounded
define ptr @tgt(ptr %p, i64 %n) {
  %r = call ptr @memrchr(ptr dereferenceable(1) %p, i32 1, i64 %n)
  ret ptr %r
}
