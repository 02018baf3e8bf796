; EXPECT @f: unknown in-range
@v = constant [4 x i64] [i64 1, i64 2, i64 3, i64 4]

define void @f(ptr %p) {
  store ptr getelementptr inbounds inrange(0, 24) (i8, ptr @v, i64 8), ptr %p, align 8
  ret void
}
; TARGET
@v = constant [4 x i64] [i64 1, i64 2, i64 3, i64 4]

define void @f(ptr %p) {
  store ptr getelementptr inbounds inrange(0, 8) (i8, ptr @v, i64 8), ptr %p, align 8
  ret void
}
