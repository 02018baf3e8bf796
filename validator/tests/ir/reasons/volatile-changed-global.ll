; A pass may put another internal global in the place of one that is accessed as volatile.
; EXPECT @f: unknown volatile-changed-global

@a = internal global i8 0

define void @f() {
  store volatile i8 1, ptr @a
  ret void
}

; TARGET

@b = internal global i8 0

define void @f() {
  store volatile i8 1, ptr @b
  ret void
}
