; `allockind` does not imply `willreturn`.

define void @src(ptr %p) {
  call void @fr(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %p) willreturn {
  call void @fr(ptr %p)
  ret void
}

declare void @fr(ptr allocptr) allockind("free") "alloc-family"="x"
