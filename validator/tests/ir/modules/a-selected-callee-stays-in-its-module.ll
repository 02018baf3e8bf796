; Correct: internal functions are reached only from this module, where both always get 5.
; EXPECT @b: correct
; EXPECT @f: correct

define internal i32 @a(i32 %x) {
  ret i32 %x
}
define internal i32 @b(i32 %x) {
  ret i32 0
}
define i32 @f(i1 noundef %c) {
  %p = select i1 %c, ptr @a, ptr @b
  %r = call i32 %p(i32 5)
  ret i32 %r
}

; TARGET

define internal i32 @a(i32 %x) {
  ret i32 5
}
define internal i32 @b(i32 %x) {
  ret i32 0
}
define i32 @f(i1 noundef %c) {
  %p = select i1 %c, ptr @a, ptr @b
  %r = call i32 %p(i32 5)
  ret i32 %r
}
