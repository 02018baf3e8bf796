; both calls read and write inaccessiblemem, so they do not commute.

declare void @pool_free(ptr allocptr) nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="pool"
declare void @pool_switch(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
define void @src(ptr %p) {
  call void @pool_free(ptr %p)
  call void @pool_switch(i32 1)
  ret void
}
; EXPECT: incorrect
define void @tgt(ptr %p) {
  call void @pool_switch(i32 1)
  call void @pool_free(ptr %p)
  ret void
}
