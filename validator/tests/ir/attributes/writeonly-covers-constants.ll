; Only `memory` lets a constant be read.

@table = constant i32 1

define void @src1(ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr @table, i64 4, i1 false)
  ret void
}

; EXPECT: incorrect
define void @tgt1(ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr writeonly @table, i64 4, i1 false)
  ret void
}
