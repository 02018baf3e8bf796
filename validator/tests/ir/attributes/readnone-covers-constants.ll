; Unlike `memory`, the attribute of a parameter makes no exception for constants.
; EXPECT @f: incorrect

declare i32 @g0(ptr, ptr)
@counter = internal global i64 1, align 8
@table = private constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 16

define fastcc void @f(ptr %a0) {
  %v5 = call i32 @g0(ptr @counter, ptr @table)
  ret void
}

; TARGET

declare i32 @g0(ptr, ptr readnone)
@counter = internal global i64 1, align 8
@table = private constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 16

define fastcc void @f(ptr %a0) {
  %v5 = call i32 @g0(ptr @counter, ptr readnone @table)
  ret void
}
