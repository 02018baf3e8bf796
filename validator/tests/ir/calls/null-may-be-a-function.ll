; Where null is valid, it may be called.

define void @src(ptr %f) null_pointer_is_valid {
  call void %f()
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr %f) null_pointer_is_valid {
  %z = icmp eq ptr %f, null
  br i1 %z, label %u, label %c
u:
  unreachable
c:
  call void %f()
  ret void
}
