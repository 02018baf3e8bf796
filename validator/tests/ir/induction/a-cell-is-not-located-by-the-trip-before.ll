; The index may be undef, which does not make it that of the first trip.
; EXPECT @f: bounded | unknown | incorrect

define i32 @f(ptr noundef %p, ptr noundef %q, i64 noundef %n, i1 noundef %u) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  %s = phi i32 [0, %entry], [%s1, %latch]
  %j = phi i64 [0, %entry], [%j1, %latch]
  %a = getelementptr i32, ptr %p, i64 %j
  %v = load i32, ptr %a
  %s1 = add i32 %s, %v
  %jj = add i64 %j, 1
  %j1 = select i1 %u, i64 undef, i64 %jj
  br label %latch
latch:
  %i1 = add i64 %i, 1
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %s1
}

; TARGET
define i32 @f(ptr noundef %p, ptr noundef %q, i64 noundef %n, i1 noundef %u) {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  %s = phi i32 [0, %entry], [%s1, %latch]
  %j = phi i64 [0, %entry], [%j1, %latch]
  %s1 = add i32 %s, %v
  %j1 = add i64 %j, 1
  br label %latch
latch:
  %i1 = add i64 %i, 1
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %s1
}
