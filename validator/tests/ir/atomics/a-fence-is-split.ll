; EXPECT @f: unknown thread-ordering
define void @f() {
  fence acq_rel
  ret void
}
; TARGET
define void @f() {
  fence acquire
  fence release
  ret void
}
