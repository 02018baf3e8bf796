; Incorrect: nofree only covers "a memory allocation which existed before the call", so the source is defined if @make allocates; the result differs.

declare void @release(ptr allocptr captures(none)) nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="a"
declare ptr @make() nofree
define i32 @src() nofree {
  %p = call ptr @make()
  store i32 1, ptr %p
  %v = load i32, ptr %p
  call void @release(ptr %p)
  ret i32 %v
}
; EXPECT: unknown unmarked-allocation
define i32 @tgt() nofree {
  %p = call ptr @make()
  store i32 1, ptr %p
  %v = load i32, ptr %p
  call void @release(ptr %p)
  ret i32 2
}
