; The block belongs to the pool's family, and the target hands it to the C library's free.

declare void @pool_free(ptr allocptr) allockind("free") "alloc-family"="pool"
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"

define void @src(ptr %p) {
  call void @pool_free(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %p) {
  call void @free(ptr %p)
  ret void
}
