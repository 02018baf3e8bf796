; The added readonly is broken by the store through %p; the unused round trip has nothing to do with it.
define void @src(ptr noundef %p) {
  %a = ptrtoint ptr %p to i64
  %q = inttoptr i64 %a to ptr
  store i8 1, ptr %p
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr noundef readonly %p) {
  %a = ptrtoint ptr %p to i64
  %q = inttoptr i64 %a to ptr
  store i8 1, ptr %p
  ret void
}
