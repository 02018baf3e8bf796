; A refusal names the construct, its line and its side.

define void @src(ptr %p) {
  %r = load <vscale x 2 x i8>, ptr %p
  ret void
}

; EXPECT: unsupported the type <vscale x 2 x i8> at line 4 of the source
define void @tgt(ptr %p) {
  ret void
}
