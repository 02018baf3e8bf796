; A load of dereferenceable memory may be speculated past noalias.

; EXPECT: correct
define void @src1(ptr noalias dereferenceable(1) %p, ptr %q) {
  store i8 0, ptr %q
  ret void
}

; EXPECT: unknown speculated-load
define void @tgt1a(ptr noalias dereferenceable(1) %p, ptr %q) {
  %v = load i8, ptr %p
  store i8 0, ptr %q
  ret void
}

; EXPECT: incorrect
define void @tgt1b(ptr noalias dereferenceable(1) %p, ptr %q) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  store i8 0, ptr %q
  ret void
}

; EXPECT: correct
define void @src2(ptr dereferenceable(1) %p, ptr noalias %q) {
  store i8 0, ptr %q
  ret void
}

; EXPECT: unknown speculated-load
define void @tgt2a(ptr dereferenceable(1) %p, ptr noalias %q) {
  %v = load i8, ptr %p
  store i8 0, ptr %q
  ret void
}

; EXPECT: incorrect
define void @tgt2b(ptr dereferenceable(1) %p, ptr noalias %q) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  store i8 0, ptr %q
  ret void
}

; EXPECT: correct
define void @src3(ptr dereferenceable(1) %p, ptr %q) {
  %v = load i8, ptr %p
  store i8 0, ptr %q
  ret void
}

; EXPECT: incorrect
define void @tgt3(ptr dereferenceable(1) %p, ptr noalias %q) {
  %v = load i8, ptr %p
  store i8 0, ptr %q
  ret void
}
