; The callee gets 8 bytes.

@g = external global [4 x i32], align 8

declare void @take(ptr byval(i64))

define void @src() {
  call void @take(ptr byval(i64) @g)
  ret void
}

; EXPECT: unknown byval-mismatch
define void @tgt() {
  call void @take(ptr byval(i64) dereferenceable(16) @g)
  ret void
}
