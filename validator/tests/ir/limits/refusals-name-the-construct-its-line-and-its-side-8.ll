; A refusal names the construct, its line and its side.

define void @src(ptr %p) {
  call void %p() ["deopt"()]
  ret void
}

; EXPECT: unsupported the operand bundle "deopt" at line 4 of the source
define void @tgt(ptr %p) {
  ret void
}
