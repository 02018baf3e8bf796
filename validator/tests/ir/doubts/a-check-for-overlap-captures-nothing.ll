define void @src(ptr %p, ptr %q) {
  store i8 1, ptr %q
  %v = load i8, ptr %p
  store i8 %v, ptr %q
  ret void
}

; EXPECT: unknown uncaptured-address
define void @checked(ptr captures(none) %p, ptr captures(none) %q) {
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %same = icmp eq i64 %a, %b
  %old = load i8, ptr %p
  %v = select i1 %same, i8 1, i8 %old
  store i8 %v, ptr %q
  ret void
}
