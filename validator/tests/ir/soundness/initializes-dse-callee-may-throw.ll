; If @init throws it need not have written, and the caller then sees 1 in the source.

declare void @init(ptr captures(none) initializes((0, 4))) memory(argmem: write)

define void @src(ptr %p) {
  store i32 1, ptr %p
  call void @init(ptr %p)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %p) {
  call void @init(ptr %p)
  ret void
}
