; The optimizers may change the order of volatile operations relative to others.

declare i8 @peek() memory(read) nounwind willreturn

define i8 @src1(ptr noalias %p) {
  %a = call i8 @peek()
  store volatile i8 1, ptr %p
  %r = call i8 @peek()
  ret i8 %r
}

; EXPECT: unknown read-after-volatile
define i8 @tgt1(ptr noalias %p) {
  %r = call i8 @peek()
  store volatile i8 1, ptr %p
  ret i8 %r
}
