; A call with poison may stand for any call of the target, and the model takes the first.

declare i8 @f(i8) memory(none) nounwind willreturn speculatable

define i8 @src() {
  %r = call i8 @f(i8 poison)
  ret i8 %r
}

; EXPECT: unknown poison-to-pure-call
define i8 @tgt() {
  %a = call i8 @f(i8 1)
  %r = call i8 @f(i8 2)
  ret i8 %r
}
