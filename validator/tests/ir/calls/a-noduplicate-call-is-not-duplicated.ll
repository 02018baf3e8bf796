; Each run makes the same calls, but from two places.
; EXPECT @f: unknown duplicated-call

declare void @barrier() noduplicate

define void @f(i1 noundef %c) {
  call void @barrier()
  ret void
}

; TARGET

declare void @barrier() noduplicate

define void @f(i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  call void @barrier()
  ret void
b:
  call void @barrier()
  ret void
}
