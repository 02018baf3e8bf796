; A volatile load returned.

define void @src(ptr %p) {
  load volatile i8, ptr %p
  unreachable
}

; EXPECT: always-ub
; EXPECT llvm=23,24: incorrect ub
define void @tgt(ptr %p) {
  unreachable
}
