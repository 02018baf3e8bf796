; is.constant of a literal is true.

declare i1 @llvm.is.constant.i32(i32)

define i1 @src() {
  %r = call i1 @llvm.is.constant.i32(i32 42)
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt() {
  ret i1 false
}
