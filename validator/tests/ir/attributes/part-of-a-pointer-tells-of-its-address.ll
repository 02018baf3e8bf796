; A callee can read the half of the pointer that was not overwritten.
; EXPECT @f: incorrect

declare i32 @g0()

define void @f(ptr %a0) {
  store ptr %a0, ptr %a0, align 8
  store i32 1, ptr %a0, align 4
  %v2 = call i32 @g0()
  ret void
}

; TARGET

declare i32 @g0()

define void @f(ptr captures(none) %a0) {
  store ptr %a0, ptr %a0, align 8
  store i32 1, ptr %a0, align 4
  %v2 = call i32 @g0()
  ret void
}
