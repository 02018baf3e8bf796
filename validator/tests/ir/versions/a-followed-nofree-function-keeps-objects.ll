; Nothing is freed below a followed function that is nofree and nosync.

declare void @any()

define void @inner(ptr %p) nofree nosync {
  call void @any()
  ret void
}

define void @src(ptr dereferenceable(1) %p) {
  call void @inner(ptr %p)
  ret void
}

; EXPECT llvm=23: correct
define void @tgt(ptr dereferenceable(1) %p) {
  call void @any()
  %v = load i8, ptr %p
  ret void
}
