; Without `align`, the alignment of the copy is the code generator's.

define internal void @clear(ptr byval(i8) %p) {
  store i8 0, ptr %p, align 8
  ret void
}

define void @src(ptr %p) {
  call void @clear(ptr byval(i8) %p)
  ret void
}

; EXPECT: unknown underaligned-byval
define void @tgt(ptr %p) {
  %copy = alloca i8, align 1
  store i8 0, ptr %copy, align 8
  ret void
}
