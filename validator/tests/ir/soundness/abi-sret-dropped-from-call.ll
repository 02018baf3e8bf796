; sret says where the pointer is passed; ABI attributes cannot be safely dropped.

define void @src(ptr %f, ptr %p) {
  call void %f(ptr sret(i32) %p)
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %f, ptr %p) {
  call void %f(ptr %p)
  ret void
}
