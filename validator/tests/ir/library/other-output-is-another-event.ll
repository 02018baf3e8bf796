; The third byte differs.
; EXPECT @f: incorrect calls

@format = private constant [6 x i8] c"hi%c\0A\00"

declare i32 @printf(ptr, ...)

define void @f() {
  %r = call i32 (ptr, ...) @printf(ptr @format, i32 33)
  ret void
}

; TARGET

@text = private constant [4 x i8] c"hi?\00"

declare i32 @puts(ptr) nounwind nofree

define void @f() {
  %r = call i32 @puts(ptr @text)
  ret void
}
