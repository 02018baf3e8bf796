; The copy already races with an atomic write, so a load in its place adds nothing.

define void @callee(ptr byval(i8) %p) {
  ret void
}

define void @src(ptr %p) {
  %v = load atomic i8, ptr %p unordered, align 1
  call void @callee(ptr byval(i8) %p)
  ret void
}

; EXPECT: correct
define void @tgt(ptr %p) {
  %v = load atomic i8, ptr %p unordered, align 1
  %copy = load i8, ptr %p
  ret void
}
