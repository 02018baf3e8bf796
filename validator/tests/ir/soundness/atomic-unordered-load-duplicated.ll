; Another thread may store between the two loads, so the target may return other than 0.

define i32 @src(ptr %p) {
  %v = load atomic i32, ptr %p unordered, align 4
  %r = sub i32 %v, %v
  ret i32 %r
}

; EXPECT: incorrect
define i32 @tgt(ptr %p) {
  %v = load atomic i32, ptr %p unordered, align 4
  %w = load atomic i32, ptr %p unordered, align 4
  %r = sub i32 %v, %w
  ret i32 %r
}
