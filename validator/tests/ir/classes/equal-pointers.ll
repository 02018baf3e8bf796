; Equal pointers.
; The fold belongs to its class, and no fault that is planted beside it, in %sum, does.
; LLVM 22 no longer makes this fold, so there it would be a new bug.

@out = global i8 0
@g = global i8 0

; EXPECT llvm=19: correct
define ptr @src(i8 noundef %x, ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %r
}

; EXPECT llvm=19: known equal-pointers
; EXPECT: incorrect
define ptr @tgt1(i8 noundef %x, ptr noundef %p, ptr noundef %q) {
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %q
}

; EXPECT llvm=19: incorrect
define ptr @tgt2(i8 noundef %x, ptr noundef %p, ptr noundef %q) {
  %sum = add nsw i8 %x, 1
  store i8 %sum, ptr @out
  ret ptr %q
}

; EXPECT llvm=19: incorrect
define ptr @tgt3(i8 noundef %x, ptr noundef %p, ptr noundef %q) {
  %sum = add i8 %x, 2
  store i8 %sum, ptr @out
  ret ptr %q
}

; EXPECT llvm=19: incorrect
define ptr @tgt4(i8 noundef %x, ptr noundef %p, ptr noundef %q) {
  %sum = udiv i8 1, %x
  store i8 %sum, ptr @out
  ret ptr %q
}
