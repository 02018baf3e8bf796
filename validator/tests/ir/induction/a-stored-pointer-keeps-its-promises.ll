; The target stores the readonly parameter, and writes through it after the loop.
; EXPECT @f: bounded | unknown | incorrect

define i32 @f(ptr noundef %p, ptr noundef %q, i64 noundef %n, ptr noundef readonly %r) {
entry:
  %m = alloca ptr
  %v0 = load i32, ptr %r
  %v1 = load i32, ptr %q
  %e = icmp eq ptr %r, %q
  call void @llvm.assume(i1 %e)
  store ptr %q, ptr %m
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  br label %latch
latch:
  %i1 = add i64 %i, 1
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %exit
exit:
  %l = load ptr, ptr %m
  store i32 1, ptr %l
  ret i32 0
}

; TARGET
define i32 @f(ptr noundef %p, ptr noundef %q, i64 noundef %n, ptr noundef readonly %r) {
entry:
  %m = alloca ptr
  %v0 = load i32, ptr %r
  %v1 = load i32, ptr %q
  %e = icmp eq ptr %r, %q
  call void @llvm.assume(i1 %e)
  store ptr %r, ptr %m
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  br label %latch
latch:
  %i1 = add i64 %i, 1
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %exit
exit:
  %l = load ptr, ptr %m
  store i32 1, ptr %l
  ret i32 0
}
