; Dead stores.

; EXPECT: correct
define void @src(ptr %p) {
  store i16 1, ptr %p
  store i32 2, ptr %p
  ret void
}

; EXPECT: correct
define void @tgt1(ptr %p) {
  store i32 2, ptr %p
  ret void
}

; EXPECT: incorrect memory
define void @tgt2(ptr %p) {
  store i16 2, ptr %p
  ret void
}

; EXPECT: incorrect ub
define void @tgt3(ptr %p) {
  store i32 2, ptr %p, align 8
  ret void
}
