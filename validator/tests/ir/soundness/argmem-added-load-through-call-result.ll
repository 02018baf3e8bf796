; The result of @get has nothing to do with any argument, so reading it breaks the added memory(argmem: read).

declare ptr @get() memory(none) nounwind willreturn

define i32 @src(i32 %x) {
  %q = call ptr @get()
  %v = load i32, ptr %q
  ret i32 %v
}

; EXPECT: incorrect
define i32 @tgt(i32 %x) memory(argmem: read) {
  %q = call ptr @get()
  %v = load i32, ptr %q
  ret i32 %v
}
