; Each byte keeps its poison and its provenance.

define void @src1(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

; EXPECT llvm=23: correct
define void @tgt1(ptr noundef %p, ptr noundef %q) {
  %v = load b64, ptr %q, align 1
  store b64 %v, ptr %p, align 1
  ret void
}

define ptr @src2(ptr noundef %p) {
  ret ptr %p
}

; EXPECT llvm=23: correct
define ptr @tgt2(ptr noundef %p) {
  %b = bitcast ptr %p to b64
  %r = bitcast b64 %b to ptr
  ret ptr %r
}

define b16 @src3(b16 %b) {
  %i = bitcast b16 %b to i16
  %r = bitcast i16 %i to b16
  ret b16 %r
}

; EXPECT llvm=23: correct
define b16 @tgt3(b16 %b) {
  ret b16 %b
}

define b16 @src4(b16 %b) {
  ret b16 %b
}

; EXPECT llvm=23: incorrect
define b16 @tgt4(b16 %b) {
  %i = bitcast b16 %b to i16
  %r = bitcast i16 %i to b16
  ret b16 %r
}
