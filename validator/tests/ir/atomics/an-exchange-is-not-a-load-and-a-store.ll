; Another thread may come between the two.
; EXPECT @f: unknown thread-ordering

define i32 @f(ptr %p) {
  %v = atomicrmw xchg ptr %p, i32 1 monotonic
  ret i32 %v
}

; TARGET

define i32 @f(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  store atomic i32 1, ptr %p monotonic, align 4
  ret i32 %v
}
