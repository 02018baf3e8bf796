; With the third argument true the size of null is unknown, which is -1 and not 0.

declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)

define i64 @src() {
  %s = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 true, i1 false)
  ret i64 %s
}

; EXPECT: incorrect
define i64 @tgt() {
  ret i64 0
}
