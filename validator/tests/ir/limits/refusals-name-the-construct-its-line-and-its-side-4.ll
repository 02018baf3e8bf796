; A refusal names the construct, its line and its side.

define void @src(ptr %p) {
  %r = load [5000 x i8], ptr %p
  ret void
}

; EXPECT: unsupported a value of more than 4096 scalars at line 4 of the source
define void @tgt(ptr %p) {
  ret void
}
