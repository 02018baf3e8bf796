; EXPECT @f: unknown thread-ordering
define i32 @f(ptr %p) {
  %r = load atomic volatile i32, ptr %p acquire, align 4
  ret i32 %r
}
; TARGET
define i32 @f(ptr %p) {
  %r = load atomic volatile i32, ptr %p seq_cst, align 4
  ret i32 %r
}
