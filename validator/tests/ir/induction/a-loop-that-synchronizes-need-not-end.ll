; Each trip may count as progress.
; EXPECT @f: bounded | unknown | incorrect

define i32 @f(ptr noundef %p, ptr noundef %q, i64 noundef %n) mustprogress memory(none) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  %r = atomicrmw add ptr %a, i32 1 seq_cst
  br label %latch
latch:
  %i1 = add i64 %i, 2
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}

; TARGET
define i32 @f(ptr noundef %p, ptr noundef %q, i64 noundef %n) mustprogress willreturn memory(none) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%i1, %latch]
  %r = atomicrmw add ptr %a, i32 1 seq_cst
  br label %latch
latch:
  %i1 = add i64 %i, 2
  %c = icmp ne i64 %i1, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 0
}
