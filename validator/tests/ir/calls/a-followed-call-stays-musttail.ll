; Incorrect: musttail "means that the call must be tail call optimized in order for the program to be correct"; the cycle through %k now grows the stack.
; EXPECT @step: unknown lost-must-tail
; EXPECT @next: correct

define void @step(ptr %k) {
  musttail call void @next(ptr %k)
  ret void
}
define void @next(ptr %k) {
  %f = load ptr, ptr %k
  musttail call void %f(ptr %k)
  ret void
}

; TARGET

define void @step(ptr %k) {
  notail call void @next(ptr %k)
  ret void
}
define void @next(ptr %k) {
  %f = load ptr, ptr %k
  musttail call void %f(ptr %k)
  ret void
}
