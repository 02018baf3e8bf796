; musttail: "the call must be tail call optimized in order for the program to be correct".

define void @src(ptr %k) {
  musttail call void %k(ptr %k)
  ret void
}
; EXPECT: incorrect
define void @tgt(ptr %k) {
  call void %k(ptr %k)
  ret void
}
