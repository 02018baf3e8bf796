; The store synchronizes, whatever it writes.
; EXPECT @f: incorrect

define void @f(ptr %p) {
  store atomic i32 undef, ptr %p release, align 4
  ret void
}

; TARGET

define void @f(ptr %p) {
  ret void
}
