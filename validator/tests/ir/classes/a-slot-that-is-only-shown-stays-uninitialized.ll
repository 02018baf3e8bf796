; A callee that cannot write or keep the slot leaves it as it was.

declare void @show(ptr readonly captures(none))
declare void @fill(ptr captures(none))

define void @src1(ptr %p) {
  %a = alloca i8
  call void @show(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 1, i1 false)
  ret void
}

; EXPECT: known store-of-undef-deleted
define void @tgt1(ptr %p) {
  %a = alloca i8
  call void @show(ptr %a)
  ret void
}

define void @src2(ptr %p) {
  %a = alloca i8
  call void @fill(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 1, i1 false)
  ret void
}

; EXPECT: incorrect
define void @tgt2(ptr %p) {
  %a = alloca i8
  call void @fill(ptr %a)
  ret void
}
