; Uninitialized load to poison.
; The fold belongs to its class, and no fault that is planted beside it, in %sum, does.
; LLVM 22 no longer makes this fold, so there it would be a new bug.

@out = global i8 0
@g = global i8 0

; EXPECT llvm=19: correct
define i8 @src(i8 noundef %x, i1 noundef %c, i8 %v) {
  %a = alloca i8
  br i1 %c, label %s, label %j
s:
  store i8 %v, ptr %a
  br label %j
j:
  %r = load i8, ptr %a
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret i8 %r
}

; EXPECT llvm=19: known uninitialized-load-to-poison
; EXPECT: incorrect
define i8 @tgt1(i8 noundef %x, i1 noundef %c, i8 %v) {
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret i8 %v
}

; EXPECT llvm=19: incorrect
define i8 @tgt2(i8 noundef %x, i1 noundef %c, i8 %v) {
  %sum = add nsw i8 %x, 1
  store i8 %sum, ptr @out
  ret i8 %v
}

; EXPECT llvm=19: incorrect
define i8 @tgt3(i8 noundef %x, i1 noundef %c, i8 %v) {
  %sum = add i8 %x, 2
  store i8 %sum, ptr @out
  ret i8 %v
}

; EXPECT llvm=19: incorrect
define i8 @tgt4(i8 noundef %x, i1 noundef %c, i8 %v) {
  %sum = udiv i8 1, %x
  store i8 %sum, ptr @out
  ret i8 %v
}
