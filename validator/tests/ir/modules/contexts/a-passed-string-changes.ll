; The callee reads the string.
; EXPECT @s: incorrect
; EXPECT @f: correct

@s = private unnamed_addr constant [3 x i8] c"ab\00"
declare void @g(ptr)

define void @f() {
  call void @g(ptr @s)
  ret void
}

; TARGET

@s = private unnamed_addr constant [3 x i8] c"ac\00"
declare void @g(ptr)

define void @f() {
  call void @g(ptr @s)
  ret void
}
