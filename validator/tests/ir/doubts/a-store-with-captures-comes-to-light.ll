; What follows an unchecked promise has to stay too.
; EXPECT @f: unknown

declare void @g(ptr)

define void @f(ptr noundef %p, ptr noundef %s) {
  store ptr %p, ptr %s, align 8, !captures !0
  store ptr %p, ptr %s, align 8
  call void @g(ptr %s)
  ret void
}

!0 = !{!"address", !"read_provenance"}

; TARGET

declare void @g(ptr)

define void @f(ptr noundef %p, ptr noundef %s) {
  store ptr %p, ptr %s, align 8, !captures !0
  call void @g(ptr %s)
  ret void
}

!0 = !{!"address", !"read_provenance"}
