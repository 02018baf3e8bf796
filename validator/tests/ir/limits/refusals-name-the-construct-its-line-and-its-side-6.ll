; A refusal names the construct, its line and its side.

define void @src(ptr %p) {
  %r = load i8, ptr %p, !novel !{}
  ret void
}

; EXPECT: unsupported the metadata !novel at line 4 of the source
define void @tgt(ptr %p) {
  ret void
}
