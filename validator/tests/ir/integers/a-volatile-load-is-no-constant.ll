define i1 @src(ptr %p) {
  %v = load volatile i32, ptr %p
  %r = call i1 @llvm.is.constant.i32(i32 %v)
  ret i1 %r
}

; EXPECT: incorrect
define i1 @folded(ptr %p) {
  %v = load volatile i32, ptr %p
  ret i1 true
}
