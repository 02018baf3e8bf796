; The added readonly is broken by the store through %p; no pointer was replaced by the global that it equals.
@x = global i8 0

define void @src(ptr noundef %p) {
  %c = icmp eq ptr %p, @x
  br i1 %c, label %s, label %e
s:
  store i8 1, ptr %p
  br label %e
e:
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr noundef readonly %p) {
  %c = icmp eq ptr %p, @x
  br i1 %c, label %s, label %e
s:
  store i8 1, ptr %p
  br label %e
e:
  ret void
}
