; The target also writes the second byte of @x, which races with another thread that owns it.

@x = global [2 x i8] zeroinitializer, align 2

define void @src() {
  store i8 1, ptr @x
  ret void
}

; EXPECT: incorrect
define void @tgt() {
  %v = load <2 x i8>, ptr @x
  %w = insertelement <2 x i8> %v, i8 1, i32 0
  store <2 x i8> %w, ptr @x
  ret void
}
