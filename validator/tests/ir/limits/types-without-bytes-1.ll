; Types without bytes.

declare {} @strlen({})
@g = constant {} zeroinitializer

; EXPECT: correct
define {} @src(ptr %p, i1 %c, {} %v) {
  %a = alloca {}
  store {} %v, ptr %a
  %l = load {}, ptr @g
  %s = select i1 %c, {} %l, {} %v
  %f = freeze {} %s
  %q = getelementptr {}, ptr %p, i64 3
  %r = call {} @strlen({} %f)
  ret {} %r
}
