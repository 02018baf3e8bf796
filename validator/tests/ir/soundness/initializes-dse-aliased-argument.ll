; With %p equal to %q, @init may read the stored value through %q before it writes through %p.

declare void @init(ptr initializes((0, 4)), ptr) nounwind

define void @src(ptr %p, ptr %q) {
  store i32 1, ptr %p
  call void @init(ptr %p, ptr %q)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %p, ptr %q) {
  call void @init(ptr %p, ptr %q)
  ret void
}
