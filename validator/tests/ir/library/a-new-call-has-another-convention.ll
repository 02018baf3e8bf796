; EXPECT @f: unknown calling-convention
@s = private unnamed_addr constant [3 x i8] c"a\0A\00"

declare i32 @printf(ptr, ...)

define void @f() {
  %1 = call i32 (ptr, ...) @printf(ptr @s)
  ret void
}
; TARGET
@s = private unnamed_addr constant [3 x i8] c"a\0A\00"
@t = private unnamed_addr constant [2 x i8] c"a\00"

declare i32 @printf(ptr, ...)

declare win64cc i32 @puts(ptr)

define void @f() {
  %1 = call win64cc i32 @puts(ptr @t)
  ret void
}
