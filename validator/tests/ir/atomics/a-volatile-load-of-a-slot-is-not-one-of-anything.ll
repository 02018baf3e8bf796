; A volatile load of a slot is not one of anything.

; EXPECT: correct
define void @src(ptr noundef %p) {
  %a = alloca i8
  store i8 1, ptr %a
  %v = load volatile i8, ptr %a
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr noundef %p) {
  %a = alloca i8
  store i8 1, ptr %a
  %v = load volatile i8, ptr %p
  ret void
}
