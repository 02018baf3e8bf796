; A variable may be split.
; EXPECT @swap: bounded

@s = internal global [2 x i8] [i8 1, i8 2]

define i8 @swap(i8 %x) {
  %p = getelementptr i8, ptr @s, i64 1
  %r = load i8, ptr %p
  store i8 %x, ptr %p
  ret i8 %r
}

; TARGET

@s.1 = internal global i8 2

define i8 @swap(i8 %x) {
  %r = load i8, ptr @s.1
  store i8 %x, ptr @s.1
  ret i8 %r
}
