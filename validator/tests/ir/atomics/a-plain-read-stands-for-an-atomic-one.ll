; The plain one gives undef if it races.
; EXPECT @f: unknown thread-ordering

define i32 @f(ptr %p) {
  %a = load i32, ptr %p, align 4
  %v = load atomic i32, ptr %p unordered, align 4
  ret i32 %v
}

; TARGET

define i32 @f(ptr %p) {
  %a = load i32, ptr %p, align 4
  %v = load atomic i32, ptr %p unordered, align 4
  ret i32 %a
}
