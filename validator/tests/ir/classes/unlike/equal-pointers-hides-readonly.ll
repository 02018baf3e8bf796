; The added readonly is broken by the store through %p; no pointer was replaced by an equal one.
define void @src(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %s, label %e
s:
  store i8 1, ptr %p
  br label %e
e:
  ret void
}

; EXPECT llvm=19: incorrect
define void @tgt(ptr noundef readonly %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %s, label %e
s:
  store i8 1, ptr %p
  br label %e
e:
  ret void
}
