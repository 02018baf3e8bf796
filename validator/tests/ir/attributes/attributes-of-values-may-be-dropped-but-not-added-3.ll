; Attributes of values may be dropped but not added.

declare void @use(ptr)

; EXPECT: correct
define void @src1(ptr %x) {
  call void @use(ptr nonnull %x)
  ret void
}

; EXPECT: correct
define void @tgt1(ptr %x) {
  call void @use(ptr  %x)
  ret void
}

; EXPECT: correct
define void @src2(ptr %x) {
  call void @use(ptr  %x)
  ret void
}

; EXPECT: incorrect
define void @tgt2a(ptr %x) {
  call void @use(ptr nonnull %x)
  ret void
}

; EXPECT: incorrect
define void @tgt2b(ptr %x) {
  call void @use(ptr align 4 %x)
  ret void
}

; EXPECT: incorrect
define void @tgt2c(ptr %x) {
  call void @use(ptr dereferenceable(2) %x)
  ret void
}

; EXPECT: incorrect
define void @tgt2d(ptr %x) {
  call void @use(ptr dereferenceable_or_null(2) %x)
  ret void
}

; EXPECT: correct
define void @src3(ptr %x) {
  call void @use(ptr align 4 %x)
  ret void
}

; EXPECT: correct
define void @tgt3(ptr %x) {
  call void @use(ptr  %x)
  ret void
}

; EXPECT: correct
define void @src4(ptr %x) {
  call void @use(ptr dereferenceable(2) %x)
  ret void
}

; EXPECT: correct
define void @tgt4(ptr %x) {
  call void @use(ptr  %x)
  ret void
}

; EXPECT: correct
define void @src5(ptr %x) {
  call void @use(ptr dereferenceable_or_null(2) %x)
  ret void
}

; EXPECT: correct
define void @tgt5(ptr %x) {
  call void @use(ptr  %x)
  ret void
}
