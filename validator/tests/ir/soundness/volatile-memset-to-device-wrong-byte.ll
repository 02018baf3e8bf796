; A volatile memset may go to an address without an object, such as 0; the target writes another byte.

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @src() {
  call void @llvm.memset.p0.i64(ptr null, i8 1, i64 4, i1 true)
  ret void
}

; EXPECT: incorrect
define void @tgt() {
  call void @llvm.memset.p0.i64(ptr null, i8 2, i64 4, i1 true)
  ret void
}
