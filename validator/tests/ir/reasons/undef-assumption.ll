; The pointer may be partly undef and never null.

define void @src(ptr %p) {
  %address = ptrtoint ptr %p to i64
  %is = icmp ne i64 %address, 0
  call void @llvm.assume(i1 %is)
  ret void
}

; EXPECT: bounded defined-inputs
define void @tgt(ptr %p) {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  ret void
}

; EXPECT: undef-only ub
define void @tgt2(ptr %p) {
  call void @llvm.assume(i1 true) [ "noundef"(ptr %p) ]
  ret void
}

define void @src3(ptr %p) {
  ret void
}

; EXPECT no-poison: unknown undef-inputs undef-assumption
define void @tgt3(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 1) ]
  ret void
}
