; The result of a callee may be based on its noalias argument.

declare ptr @f(ptr)

define i8 @src(ptr noalias noundef %p) {
  %q = call ptr @f(ptr %p)
  store i8 0, ptr %p
  store i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect value
define i8 @tgt(ptr noalias noundef %p) {
  %q = call ptr @f(ptr %p)
  store i8 0, ptr %p
  store i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 0
}
