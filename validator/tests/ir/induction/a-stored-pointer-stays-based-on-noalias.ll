; The target stores the noalias parameter, and writes through it and beside it after the loop.
; EXPECT @f: bounded | unknown | incorrect

define i32 @f(ptr noundef %p, ptr noundef %q, i64 noundef %n, i64 noundef %key, ptr noundef noalias %r) {
start:
  %m = alloca ptr
  %hk = mul i64 %key, 7046029254386353131
  %hx = lshr i64 %hk, 29
  %hy = xor i64 %hk, %hx
  %hc = icmp eq i64 %hy, 1234567891234567
  br i1 %hc, label %entry, label %out
out:
  ret i32 0
entry:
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
  %c = icmp ne i64 %i1, 200000
  br i1 %c, label %loop, label %exit
exit:
  %l = load ptr, ptr %m
  %l1 = getelementptr i32, ptr %l, i64 1
  %q1 = getelementptr i32, ptr %q, i64 1
  store i32 1, ptr %l1
  store i32 2, ptr %q1
  ret i32 0
}

; TARGET
define i32 @f(ptr noundef %p, ptr noundef %q, i64 noundef %n, i64 noundef %key, ptr noundef noalias %r) {
start:
  %m = alloca ptr
  %hk = mul i64 %key, 7046029254386353131
  %hx = lshr i64 %hk, 29
  %hy = xor i64 %hk, %hx
  %hc = icmp eq i64 %hy, 1234567891234567
  br i1 %hc, label %entry, label %out
out:
  ret i32 0
entry:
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
  %c = icmp ne i64 %i1, 200000
  br i1 %c, label %loop, label %exit
exit:
  %l = load ptr, ptr %m
  %l1 = getelementptr i32, ptr %l, i64 1
  %q1 = getelementptr i32, ptr %q, i64 1
  store i32 1, ptr %l1
  store i32 2, ptr %q1
  ret i32 0
}
