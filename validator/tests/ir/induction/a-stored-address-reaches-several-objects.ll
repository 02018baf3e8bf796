; The pointer that crosses the loop in memory is based on both variables.
; EXPECT @f: bounded | unknown | incorrect

@a = global i32 0
@b = global i32 0
define i32 @f(ptr noundef %p, ptr noundef %q, i64 noundef %n, i1 noundef %u) {
entry:
  %ia = ptrtoint ptr @a to i64
  %ib = ptrtoint ptr @b to i64
  %d = sub i64 %ib, %ia
  %x = sub i64 %ib, %d
  %w = inttoptr i64 %x to ptr
  store ptr %w, ptr %p
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  br label %latch
latch:
  %i1 = add i64 %i, 1
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %exit
exit:
  %l = load ptr, ptr %p
  %l2 = getelementptr i8, ptr %l, i64 %d
  store i32 0, ptr @a
  store i32 0, ptr @b
  store i32 1, ptr %l
  store i32 1, ptr %l2
  %va = load i32, ptr @a
  %vb = load i32, ptr @b
  %r = and i32 %va, %vb
  ret i32 %r
}

; TARGET
@a = global i32 0
@b = global i32 0
define i32 @f(ptr noundef %p, ptr noundef %q, i64 noundef %n, i1 noundef %u) {
entry:
  %ia = ptrtoint ptr @a to i64
  %ib = ptrtoint ptr @b to i64
  %d = sub i64 %ib, %ia
  %x = sub i64 %ib, %d
  %w = inttoptr i64 %x to ptr
  store ptr %w, ptr %p
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  br label %latch
latch:
  %i1 = add i64 %i, 1
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %exit
exit:
  %l = load ptr, ptr %p
  %l2 = getelementptr i8, ptr %l, i64 %d
  store i32 0, ptr @a
  store i32 0, ptr @b
  store i32 1, ptr %l
  store i32 1, ptr %l2
  %va = load i32, ptr @a
  %vb = load i32, ptr @b
  %r = and i32 %va, %vb
  ret i32 0
}
