; @release has the memory effects of free and lacks nofree, so it may free %p; the added load is then a use after free.

declare void @release(ptr) memory(argmem: readwrite, inaccessiblemem: readwrite)

define i32 @src(ptr %p) {
  %v = load i32, ptr %p
  call void @release(ptr %p)
  ret i32 %v
}

; EXPECT: incorrect
define i32 @tgt(ptr %p) {
  %v = load i32, ptr %p
  call void @release(ptr %p)
  %w = load i32, ptr %p
  ret i32 %v
}
