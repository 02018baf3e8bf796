; A refusal names the construct, its line and its side.

define void @src(ptr %p) {
  %r = fneg ppc_fp128 zeroinitializer
  ret void
}

; EXPECT: unsupported floating-point arithmetic on ppc_fp128 at line 4 of the source
define void @tgt(ptr %p) {
  ret void
}
