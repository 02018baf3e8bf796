; The source is defined if the callee returns its argument.

declare ptr @pass(ptr) nounwind willreturn

define i8 @src1() memory(read) {
  %s = alloca i64
  %v = call ptr @pass(ptr %s)
  store i8 0, ptr %v
  ret i8 0
}

; EXPECT: unknown returned-slot
define i8 @tgt1() memory(read) {
  %s = alloca i64
  %v = call ptr @pass(ptr %s)
  store i8 0, ptr %v
  ret i8 1
}
