; Punning follows the byte order.

; EXPECT: correct
define i32 @src(float %x) {
  %a = alloca float
  store float %x, ptr %a
  %r = load i32, ptr %a
  ret i32 %r
}

; EXPECT: correct
define i32 @tgt1(float %x) {
  %r = bitcast float %x to i32
  ret i32 %r
}

; EXPECT: incorrect
define i32 @tgt2(float %x) {
  %r = fptosi float %x to i32
  ret i32 %r
}
