; A load may be speculated past noalias.

define void @src(ptr noalias %p, ptr dereferenceable(1) %q) {
  store i8 0, ptr %p
  ret void
}

; EXPECT llvm=22,23,24: unknown speculated-load
define void @tgt(ptr noalias %p, ptr dereferenceable(1) %q) {
  store i8 0, ptr %p
  load i8, ptr %q
  ret void
}
