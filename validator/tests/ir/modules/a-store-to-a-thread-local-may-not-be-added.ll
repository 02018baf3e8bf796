; A caller may state that the function writes nothing.

@own = thread_local global i8 0

define void @src1() {
  ret void
}

; EXPECT: unknown thread-local-store
define void @tgt1() {
  %v = load i8, ptr @own
  store i8 %v, ptr @own
  ret void
}
