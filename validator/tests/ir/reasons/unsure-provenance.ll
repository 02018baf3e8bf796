; The result of a callee that got a noalias parameter may or may not be based on it.

declare ptr @f(ptr)

define i8 @src(ptr noalias noundef %p) {
  %q = call ptr @f(ptr %p)
  store i8 0, ptr %p
  store i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: unknown unsure-provenance
define i8 @tgt(ptr noalias noundef %p) {
  %q = call ptr @f(ptr %p)
  store i8 0, ptr %p
  store i8 1, ptr %q
  %r = load i8, ptr %p
  ret i8 0
}
