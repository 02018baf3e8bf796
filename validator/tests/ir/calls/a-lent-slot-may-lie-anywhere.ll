; The source may put its first slot where the target puts the merged one, and then has UB too.

declare void @fill(ptr captures(none)) nounwind memory(argmem: readwrite)

define void @src() {
  %first = alloca i32
  %second = alloca i32
  call void @fill(ptr %first)
  %is.low = icmp sgt ptr %first, null
  call void @llvm.assume(i1 %is.low)
  call void @llvm.memcpy.p0.p0.i8(ptr %second, ptr %first, i8 4, i1 false)
  call void @fill(ptr %second)
  ret void
}

; EXPECT: correct
define void @tgt() {
  %both = alloca i32
  call void @fill(ptr %both)
  %is.low = icmp sgt ptr %both, null
  call void @llvm.assume(i1 %is.low)
  call void @fill(ptr %both)
  ret void
}
