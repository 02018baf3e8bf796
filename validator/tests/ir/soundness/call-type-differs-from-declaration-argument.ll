; Only the definition elsewhere decides what @k takes, so the call is defined; the target passes another value.

declare void @k()

define void @src() {
  call void @k(i32 1)
  ret void
}

; EXPECT: incorrect
define void @tgt() {
  call void @k(i32 2)
  ret void
}
