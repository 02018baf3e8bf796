; Inbounds with zero indices needed an object.

; EXPECT llvm=15,16,19,22: correct
define ptr @src(ptr %p) {
  ret ptr %p
}

; EXPECT llvm=15,16: incorrect
; EXPECT llvm=19,22: correct
define ptr @tgt(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 0
  ret ptr %r
}
