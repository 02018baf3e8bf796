; It allows the load to be speculated.
; EXPECT @f: correct

define i8 @f(i64 noundef %a, i1 noundef %c) {
  %p = inttoptr i64 %a to ptr, !dereferenceable !0
  br i1 %c, label %t, label %e
t: %v = load i8, ptr %p
  ret i8 %v
e: ret i8 0 }
!0 = !{i64 8}

; TARGET

define i8 @f(i64 noundef %a, i1 noundef %c) {
  %p = inttoptr i64 %a to ptr, !dereferenceable !0
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}
!0 = !{i64 8}
