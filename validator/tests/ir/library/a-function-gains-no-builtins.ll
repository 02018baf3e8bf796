; That only forbids optimization.
; EXPECT @f: unknown redescribed-callee

define i64 @f(ptr %p)  {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}

declare i64 @strlen(ptr)

; TARGET

define i64 @f(ptr %p) "no-builtins" {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}

declare i64 @strlen(ptr)
