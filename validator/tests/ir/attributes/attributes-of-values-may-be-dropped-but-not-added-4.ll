; Attributes of values may be dropped but not added.

declare void @use(half)

; EXPECT: correct
define void @src1(half %x) {
  call void @use(half nofpclass(inf) %x)
  ret void
}

; EXPECT: correct
define void @tgt1(half %x) {
  call void @use(half  %x)
  ret void
}

; EXPECT: correct
define void @src2(half %x) {
  call void @use(half  %x)
  ret void
}

; EXPECT: incorrect
define void @tgt2(half %x) {
  call void @use(half nofpclass(inf) %x)
  ret void
}
