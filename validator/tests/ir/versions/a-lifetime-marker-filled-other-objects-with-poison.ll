; A lifetime marker filled other objects with poison.

@g = global i8 0

; EXPECT llvm=15,16,19,22: correct
define i8 @src() {
  call void @llvm.lifetime.end.p0(i64 1, ptr @g)
  %r = load i8, ptr @g
  ret i8 %r
}

; EXPECT llvm=15,16,19: correct
; EXPECT: incorrect
define i8 @tgt() {
  call void @llvm.lifetime.end.p0(i64 1, ptr @g)
  ret i8 poison
}
