; That a callee makes no poison is not modelled.

declare i8 @f(i8) memory(none) nounwind willreturn nocreateundeforpoison

define i8 @src(i8 noundef %x) {
  %v = call i8 @f(i8 %x)
  %r = freeze i8 %v
  ret i8 %r
}

; EXPECT: unknown defined-result
define i8 @tgt(i8 noundef %x) {
  %v = call i8 @f(i8 %x)
  %r = freeze i8 %v
  ret i8 %v
}
