; Correct: the same callee is called with the same arguments; only a promise is gone.

define i32 @src() {
  %a = call i32 @geti()
  %b = call i32 @geti() memory(read)
  %r = add i32 %a, %b
  ret i32 %r
}
; EXPECT: unknown weakened-call
define i32 @tgt() {
  %a = call i32 @geti()
  %b = call i32 @geti()
  %r = add i32 %b, %a
  ret i32 %r
}
declare i32 @geti()
