; A callee that captures nothing cannot tell the copies of a recursion apart.
; EXPECT @f: unknown replaceable-slot

declare void @use(ptr captures(none))

define void @f(ptr byval(i8) %p) {
  br label %a
a:
  call void @use(ptr %p)
  call void @f(ptr byval(i8) %p)
  ret void
}

; TARGET

declare void @use(ptr captures(none))

define void @f(ptr byval(i8) %p) {
  br label %a
a:
  call void @use(ptr %p)
  br label %a
}
