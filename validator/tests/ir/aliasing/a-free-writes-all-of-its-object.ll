; A free clashes with an access to any byte.

define void @src(ptr %p, ptr %q) {
  %g = getelementptr i8, ptr %q, i64 4
  %c = icmp eq ptr %g, %p
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  call void @free(ptr %q)
  ret void
b:
  ret void
}

; EXPECT: incorrect
define void @tgt(ptr noalias %p, ptr %q) {
  %g = getelementptr i8, ptr %q, i64 4
  %c = icmp eq ptr %g, %p
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  call void @free(ptr %q)
  ret void
b:
  ret void
}

declare void @free(ptr)
