; Only the function under test can keep a callee from freeing the object of a noalias parameter.

declare void @any()

define void @inner(ptr noalias readonly dereferenceable(1) %p) {
  call void @any()
  ret void
}

define void @src(ptr %p) {
  call void @inner(ptr %p)
  ret void
}

; EXPECT llvm=23: unknown kept-object
define void @tgt(ptr %p) {
  call void @any()
  %v = load i8, ptr %p
  ret void
}
