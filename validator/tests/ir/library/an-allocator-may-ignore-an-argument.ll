; Poison is no UB in an argument that has no meaning to the allocator.

define i32 @src(ptr %p) {
  %m = call ptr @al(i64 4, ptr poison)
  ret i32 0
}

; EXPECT: incorrect
define i32 @tgt(ptr %p) {
  %m = call ptr @al(i64 4, ptr poison)
  ret i32 1
}

declare noalias ptr @al(i64,ptr) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="x"
