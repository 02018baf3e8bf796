; The allocator may write inaccessiblemem, which @stats reads.

declare noalias ptr @pool_alloc(i64) allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="pool"
declare i64 @stats() nounwind willreturn memory(inaccessiblemem: read)
@GP = external global ptr
define i64 @src() {
  %a = call i64 @stats()
  %p = call ptr @pool_alloc(i64 8)
  store ptr %p, ptr @GP
  %b = call i64 @stats()
  %d = sub i64 %b, %a
  ret i64 %d
}
; EXPECT: incorrect
define i64 @tgt() {
  %a = call i64 @stats()
  %p = call ptr @pool_alloc(i64 8)
  store ptr %p, ptr @GP
  %b = call i64 @stats()
  %d = sub i64 %b, %a
  ret i64 0
}
