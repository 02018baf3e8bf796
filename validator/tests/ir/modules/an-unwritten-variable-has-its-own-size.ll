; The target reads past its end.
; EXPECT @f: incorrect

@g = internal global [4 x i32] zeroinitializer
define i32 @f(i64 %i) {
  %p = getelementptr i32, ptr @g, i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}

; TARGET

@g = internal global [2 x i32] zeroinitializer
define i32 @f(i64 %i) {
  %p = getelementptr i32, ptr @g, i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}
