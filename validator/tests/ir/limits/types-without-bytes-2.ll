; Types without bytes.

declare [0 x i32] @strlen([0 x i32])
@g = constant [0 x i32] zeroinitializer

; EXPECT: correct
define [0 x i32] @src(ptr %p, i1 %c, [0 x i32] %v) {
  %a = alloca [0 x i32]
  store [0 x i32] %v, ptr %a
  %l = load [0 x i32], ptr @g
  %s = select i1 %c, [0 x i32] %l, [0 x i32] %v
  %f = freeze [0 x i32] %s
  %q = getelementptr [0 x i32], ptr %p, i64 3
  %r = call [0 x i32] @strlen([0 x i32] %f)
  ret [0 x i32] %r
}
