; The caller does not see what a `dead_on_return` parameter points to. A size limits that to the first bytes.

; All of it.
define void @src1(ptr dead_on_return %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i8 1, ptr %q
  ret void
}

; EXPECT llvm=22,23: correct
define void @tgt1(ptr dead_on_return %p) {
  ret void
}

; The last byte within the size.
define void @src2(ptr dead_on_return(4) %p) {
  %q = getelementptr i8, ptr %p, i64 3
  store i8 1, ptr %q
  ret void
}

; EXPECT llvm=23: correct
define void @tgt2(ptr dead_on_return(4) %p) {
  ret void
}

; The first byte past it.
define void @src3(ptr dead_on_return(4) %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i8 1, ptr %q
  ret void
}

; EXPECT llvm=23: incorrect memory
define void @tgt3(ptr dead_on_return(4) %p) {
  ret void
}
