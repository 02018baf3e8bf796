; The callee gets 8 bytes.

@g = external global [4 x i32], align 8

define void @src(ptr %take) {
  call void %take(ptr byval(i64) @g)
  ret void
}

; EXPECT: unknown byval-mismatch
define void @tgt(ptr %take) {
  call void %take(ptr byval(i64) dereferenceable(16) @g)
  ret void
}
