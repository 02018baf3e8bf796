; The target frees %p before @sum reads it: a use after free.

declare void @free(ptr)
declare i32 @sum(ptr captures(none)) memory(argmem: read) nounwind willreturn

define i32 @src(ptr noundef %p) {
  %r = call i32 @sum(ptr %p)
  call void @free(ptr %p)
  ret i32 %r
}

; EXPECT: incorrect
define i32 @tgt(ptr noundef %p) {
  call void @free(ptr %p)
  %r = call i32 @sum(ptr %p)
  ret i32 %r
}
