; Both write the same text.
; EXPECT @f: unknown library-call

@a = constant [4 x i8] c"%d\0A\00"
@b = constant [2 x i8] c"7\00"
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
define void @f() {
  %x = call i32 (ptr, ...) @printf(ptr @a, i32 7)
  ret void
}

; TARGET

@a = constant [4 x i8] c"%d\0A\00"
@b = constant [2 x i8] c"7\00"
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
define void @f() {
  %x = call i32 @puts(ptr @b)
  ret void
}
