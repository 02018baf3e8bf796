; The LangRef does not say that a poison lane of a mask is UB.

define void @src(ptr noundef dereferenceable(1) %p) {
  ret void
}

; EXPECT: unknown poison-mask
define void @tgt(ptr noundef dereferenceable(1) %p) {
  %r = call <1 x i8> @llvm.masked.load.v1i8.p0(ptr %p, <1 x i1> poison, <1 x i8> zeroinitializer)
  ret void
}
