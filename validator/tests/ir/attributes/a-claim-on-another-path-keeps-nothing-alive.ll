; The callee may free it.
; EXPECT @f: incorrect

declare void @g()
define void @f(ptr noundef %pp, i1 noundef %c) {
  %p = load ptr, ptr %pp
  %v = load i32, ptr %p
  br i1 %c, label %a, label %b
a:
  %q = load ptr, ptr %pp, !dereferenceable !0
  ret void
b:
  call void @g()
  ret void
}
!0 = !{i64 4}

; TARGET

declare void @g()
define void @f(ptr noundef %pp, i1 noundef %c) {
  %p = load ptr, ptr %pp
  %v = load i32, ptr %p
  br i1 %c, label %a, label %b
a:
  %q = load ptr, ptr %pp, !dereferenceable !0
  ret void
b:
  call void @g()
  %w = load i32, ptr %p
  ret void
}
!0 = !{i64 4}
