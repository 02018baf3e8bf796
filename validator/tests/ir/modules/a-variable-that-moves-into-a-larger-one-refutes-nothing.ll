; A variable that moves into a larger one refutes nothing.
; EXPECT @g: unknown becomes-alias
; EXPECT @f: unknown replaced-global

@g = global i8 0

define ptr @f() {
  store i8 1, ptr @g
  ret ptr @g
}

; TARGET

@all = private global [2 x i8] zeroinitializer
@g = alias i8, getelementptr (i8, ptr @all, i64 1)

define ptr @f() {
  store i8 1, ptr @g
  ret ptr @g
}
