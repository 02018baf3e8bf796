; A large initializer stands for any bytes.

@g = constant { i8, [70000 x i8] } { i8 1, [70000 x i8] zeroinitializer }

define i8 @src() {
  %r = load i8, ptr @g
  ret i8 %r
}

; EXPECT: unknown opaque-initializer
define i8 @tgt() {
  ret i8 1
}
