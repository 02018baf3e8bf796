; It loses its provenance.

define void @src(ptr %p) {
  %b = bitcast ptr %p to b64
  store b64 %b, ptr %p
  ret void
}

; EXPECT llvm=23: incorrect
define void @tgt(ptr %p) {
  %b = bitcast ptr %p to b64
  store b64 %b, ptr %p
  %n = load i32, ptr %p
  store i32 %n, ptr %p
  ret void
}
