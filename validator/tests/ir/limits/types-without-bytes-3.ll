; Types without bytes.

declare [1000000000 x {}] @strlen([1000000000 x {}])
@g = constant [1000000000 x {}] zeroinitializer

; EXPECT: correct
define [1000000000 x {}] @src(ptr %p, i1 %c, [1000000000 x {}] %v) {
  %a = alloca [1000000000 x {}]
  store [1000000000 x {}] %v, ptr %a
  %l = load [1000000000 x {}], ptr @g
  %s = select i1 %c, [1000000000 x {}] %l, [1000000000 x {}] %v
  %f = freeze [1000000000 x {}] %s
  %q = getelementptr [1000000000 x {}], ptr %p, i64 3
  %r = call [1000000000 x {}] @strlen([1000000000 x {}] %f)
  ret [1000000000 x {}] %r
}
