; Both write the same text.
; EXPECT @s: unknown internal-initializer
; EXPECT @f: unknown library-call

@s = private unnamed_addr constant [3 x i8] c"%d\00"

define void @f() {
  %r = call i32 (ptr, ...) @printf(ptr @s, i32 42)
  ret void
}

declare i32 @printf(ptr, ...)

; TARGET

@s = private unnamed_addr constant [3 x i8] c"42\00"

define void @f() {
  %r = call i32 (ptr, ...) @printf(ptr @s)
  ret void
}

declare i32 @printf(ptr, ...)
