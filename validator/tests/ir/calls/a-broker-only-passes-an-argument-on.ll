; The attributor drops what the callback ignores.
; EXPECT @h: correct
; EXPECT @f: unknown unchecked-metadata

declare !callback !0 void @broker(ptr, i32)

define internal void @h(i32 %k) {
entry:
  call void @ext()
  ret void
}

define void @f(i32 %x) {
entry:
  call void @broker(ptr @h, i32 %x)
  ret void
}

!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}
declare void @ext()

; TARGET

declare !callback !0 void @broker(ptr, i32)

define internal void @h(i32 %k) {
entry:
  call void @ext()
  ret void
}

define void @f(i32 %x) {
entry:
  call void @broker(ptr noundef nonnull @h, i32 undef)
  ret void
}

declare void @ext()

!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}
