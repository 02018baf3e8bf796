; A lookup table is checked.
; EXPECT @f: correct

define i8 @f(i1 noundef %c) {
  %r = select i1 %c, i8 5, i8 3
  ret i8 %r
}

; TARGET

@table = private constant [2 x i8] [i8 3, i8 5]

define i8 @f(i1 noundef %c) {
  %i = zext i1 %c to i64
  %p = getelementptr i8, ptr @table, i64 %i
  %r = load i8, ptr %p
  ret i8 %r
}
