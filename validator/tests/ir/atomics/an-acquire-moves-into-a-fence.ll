; The fence orders as much.
; EXPECT @f: unknown thread-ordering

define i32 @f(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
 
  ret i32 %v
}

; TARGET

define i32 @f(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  fence acquire
  ret i32 %v
}
