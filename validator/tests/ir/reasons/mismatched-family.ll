; Only calls of one family may be elided together.

declare noalias ptr @take(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool" nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @give(ptr allocptr) allockind("free") "alloc-family"="arena" nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite)

define void @src() {
  %p = call ptr @take(i64 4)
  call void @give(ptr %p)
  ret void
}

; EXPECT: unknown mismatched-family
define void @tgt() {
  ret void
}
