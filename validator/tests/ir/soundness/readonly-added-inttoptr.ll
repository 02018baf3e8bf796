; An inttoptr is based on the pointers that make up its number, so the store breaks the added readonly.

define void @src(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %j = and i64 %i, -4
  %r = inttoptr i64 %j to ptr
  store i8 0, ptr %r
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr readonly %p) {
  %i = ptrtoint ptr %p to i64
  %j = and i64 %i, -4
  %r = inttoptr i64 %j to ptr
  store i8 0, ptr %r
  ret void
}
