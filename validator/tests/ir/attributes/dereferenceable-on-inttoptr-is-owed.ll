; The target claims more than the source.
; EXPECT @f: incorrect

define ptr @f(i64 noundef %a) {
  %p = inttoptr i64 %a to ptr
  ret ptr %p
}
!0 = !{i64 8}

; TARGET

define ptr @f(i64 noundef %a) {
  %p = inttoptr i64 %a to ptr, !dereferenceable !0
  ret ptr %p
}
!0 = !{i64 8}
