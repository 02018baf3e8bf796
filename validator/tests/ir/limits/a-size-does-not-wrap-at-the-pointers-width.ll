; A size does not wrap at the pointers width.

target datalayout = "p:32:32"

; EXPECT: correct
define void @src(ptr dereferenceable(1) %p) {
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr dereferenceable(4294967297) %p) {
  ret void
}
