; nounwind: "If the function does raise an exception, its runtime behavior is undefined"; operator new may throw.

declare nonnull ptr @_Znwm(i64) nobuiltin allocsize(0)
define ptr @src(i32 %n) {
  %s = zext i32 %n to i64
  %p = call ptr @_Znwm(i64 %s) builtin
  ret ptr %p
}
; EXPECT: incorrect
define ptr @tgt(i32 %n) {
  %s = zext i32 %n to i64
  %p = call ptr @_Znwm(i64 %s) builtin nounwind
  ret ptr %p
}
