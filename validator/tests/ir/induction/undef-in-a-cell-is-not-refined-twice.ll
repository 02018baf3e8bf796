; The target refines the stored undef to 7 in memory and to %x in a register.

define i32 @src(ptr noundef %p, ptr noundef %q, i64 noundef %n, i32 noundef %x) {
entry:
  store i32 %x, ptr %p
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  %y = load i32, ptr %p
  %b = and i32 %y, 1
  store i32 undef, ptr %p
  %v = load i32, ptr %p
  %dead = add i32 %v, 1
  %s1 = or i32 %b, 0
  br label %latch
latch:
  %i1 = add i64 %i, 1
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %s1
}

; EXPECT no-undef: bounded | unknown | incorrect
define i32 @tgt(ptr noundef %p, ptr noundef %q, i64 noundef %n, i32 noundef %x) {
entry:
  store i32 %x, ptr %p
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  %late = icmp eq i64 %i, 100000
  %y = load i32, ptr %p
  %b = and i32 %y, 1
  store i32 7, ptr %p
  %d = xor i32 %y, %x
  %dd = select i1 %late, i32 %d, i32 0
  %s1 = or i32 %dd, %b
  br label %latch
latch:
  %i1 = add i64 %i, 1
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %s1
}
