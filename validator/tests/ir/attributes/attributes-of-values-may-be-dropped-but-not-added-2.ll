; Attributes of values may be dropped but not added.

declare void @use(i8)

; EXPECT: correct
define void @src1(i8 %x) {
  call void @use(i8 noundef %x)
  ret void
}

; EXPECT: correct
define void @tgt1(i8 %x) {
  call void @use(i8  %x)
  ret void
}

; EXPECT: correct
define void @src2(i8 %x) {
  call void @use(i8  %x)
  ret void
}

; EXPECT: incorrect
define void @tgt2a(i8 %x) {
  call void @use(i8 noundef %x)
  ret void
}

; EXPECT: incorrect
define void @tgt2b(i8 %x) {
  call void @use(i8 range(i8 -3, 9) %x)
  ret void
}

; EXPECT: correct
define void @src3(i8 %x) {
  call void @use(i8 range(i8 -3, 9) %x)
  ret void
}

; EXPECT: correct
define void @tgt3(i8 %x) {
  call void @use(i8  %x)
  ret void
}
