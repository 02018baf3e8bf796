; It may be there to crash.
; EXPECT @f: unknown volatile-intrusion

@c = constant i32 0

define void @f() {
entry:
  store volatile i32 1, ptr @c
  ret void
}

; TARGET

@c = constant i32 0

define void @f() {
entry:
  ret void
}
