; What is stored is false.
; EXPECT @f: incorrect

define void @f(ptr %p) {
  %c = icmp ult i32 undef, 0
  store i1 %c, ptr %p, align 1
  ret void
}

; TARGET

define void @f(ptr %p) {
  ret void
}
