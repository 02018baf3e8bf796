; `allockind` does not imply `nounwind`.

define ptr @src() {
  %m = call ptr @al(i64 4, ptr null)
  ret ptr %m
}

; EXPECT: incorrect
define ptr @tgt() nounwind {
  %m = call ptr @al(i64 4, ptr null)
  ret ptr %m
}

declare noalias ptr @al(i64,ptr) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="x"
