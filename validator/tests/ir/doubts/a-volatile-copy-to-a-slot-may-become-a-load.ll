; sroa splits a volatile transfer, whose accesses the LangRef leaves open.

declare void @llvm.memcpy.p0.p0.i8(ptr, ptr, i8, i1)

define void @src(ptr %p) {
  %slot = alloca i8
  call void @llvm.memcpy.p0.p0.i8(ptr %slot, ptr %p, i8 1, i1 true)
  ret void
}

; EXPECT: unknown
define void @tgt(ptr %p) {
  %slot = alloca i8
  %v = load volatile i8, ptr %p
  store volatile i8 %v, ptr %slot
  ret void
}
