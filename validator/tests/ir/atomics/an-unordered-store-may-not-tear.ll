; An unordered store may not tear.

; EXPECT: correct
define void @src(ptr noundef %p) {
  store atomic i32 0, ptr %p unordered, align 2
  ret void
}

; EXPECT: incorrect memory
define void @tgt(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i32 2
  store atomic i16 0, ptr %p unordered, align 2
  store atomic i16 0, ptr %q unordered, align 2
  ret void
}
