; A load of dereferenceable memory may be speculated past noalias.

@g = global i8 0

; EXPECT: correct
define void @src(ptr noalias %q) {
  store i8 0, ptr %q
  ret void
}

; EXPECT: unknown speculated-load
define void @tgt(ptr noalias %q) {
  %v = load i8, ptr @g
  store i8 0, ptr %q
  ret void
}
