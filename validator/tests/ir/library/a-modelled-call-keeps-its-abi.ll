; LangRef: "ABI attributes cannot be safely dropped".
; EXPECT @f: unknown redescribed-callee

declare signext i32 @abs(i32 signext)
define i32 @f(i32 %x) {
  %r = call signext i32 @abs(i32 signext %x)
  ret i32 %r
}

; TARGET

declare i32 @abs(i32)
define i32 @f(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
