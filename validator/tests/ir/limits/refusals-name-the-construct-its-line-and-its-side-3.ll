; A refusal names the construct, its line and its side.

define void @src(ptr %p) {
  %r = load <2 x b8>, ptr %p
  ret void
}

; EXPECT: unsupported the type b8 at line 4 of the source
define void @tgt(ptr %p) {
  ret void
}
