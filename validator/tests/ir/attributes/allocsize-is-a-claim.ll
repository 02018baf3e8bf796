; Incorrect: allocsize(1) promises 64 bytes where the source only has 4, and the load is speculated on that.
; EXPECT @f: unknown redescribed-callee

declare noalias noundef nonnull ptr @mk(i64, i64) allocsize(0)
define i8 @f(i1 noundef %c) {
  %p = call ptr @mk(i64 4, i64 64)
  %q = getelementptr i8, ptr %p, i64 32
  br i1 %c, label %y, label %n
y:
  %v = load i8, ptr %q
  ret i8 0
n:
  ret i8 0
}

; TARGET

declare noalias noundef nonnull ptr @mk(i64, i64) allocsize(1)
define i8 @f(i1 noundef %c) {
  %p = call ptr @mk(i64 4, i64 64)
  %q = getelementptr i8, ptr %p, i64 32
  %v = load i8, ptr %q
  ret i8 0
}
