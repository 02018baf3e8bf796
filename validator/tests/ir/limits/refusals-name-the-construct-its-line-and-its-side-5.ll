; A refusal names the construct, its line and its side.

define void @src(ptr %p) {
  %r = fneg x86_fp80 zeroinitializer
  ret void
}

; EXPECT: unsupported floating-point arithmetic on x86_fp80 at line 4 of the source
define void @tgt(ptr %p) {
  ret void
}
