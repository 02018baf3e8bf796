; A volatile access synchronized.

define void @src(ptr %p) {
  store volatile i8 0, ptr %p
  ret void
}

; EXPECT: incorrect ub
; EXPECT llvm=23: correct
define void @tgt(ptr %p) nosync {
  store volatile i8 0, ptr %p
  ret void
}
