; Incorrect: "members of the remaining comdats must be discarded"; @f is outside the group and needs the local helper.
; EXPECT @k: correct
; EXPECT @f: correct
; EXPECT @outlined: unknown linker-interface

$k = comdat any
define weak_odr void @k() comdat {
  call void @usei(i32 1)
  ret void
}
define void @f() {
  call void @usei(i32 1)
  ret void
}
declare void @usei(i32)

; TARGET

$k = comdat any
define weak_odr void @k() comdat {
  call void @outlined()
  ret void
}
define void @f() {
  call void @outlined()
  ret void
}
define internal void @outlined() comdat($k) {
  call void @usei(i32 1)
  ret void
}
declare void @usei(i32)
