; Also where its text is known.

target triple = "x86_64-unknown-linux-gnu"
@s = private constant [3 x i8] c"%s\00"
@t = private constant [3 x i8] c"ab\00"

define void @src(ptr %p) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %p, ptr @s, ptr @t)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %p) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %p, ptr @s, ptr readnone @t)
  ret void
}

declare i32 @sprintf(ptr, ptr, ...)
