; EXPECT @f: correct
@g = internal global i8 2
declare void @h()
define void @f(i1 %c, ptr byval(i8) %p, ptr %q) {
  %s = select i1 %c, ptr %q, ptr %p
  store ptr %s, ptr %q
  call void @h()
  ret void
}
; TARGET
declare void @h()
define void @f(i1 %c, ptr byval(i8) %p, ptr %q) {
  %s = select i1 %c, ptr %q, ptr %p
  store ptr %s, ptr %q
  call void @h()
  ret void
}
