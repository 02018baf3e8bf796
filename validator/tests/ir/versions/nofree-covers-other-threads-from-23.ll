; Before 23 a `nofree` callee may have another thread free the object, but `dereferenceable` lasts.

declare void @keeps() nofree
declare void @any()

define i8 @src(ptr dereferenceable(1) %p) {
  call void @keeps()
  ret i8 0
}

; EXPECT llvm=22,23: correct
define i8 @tgt(ptr dereferenceable(1) %p) {
  call void @keeps()
  %v = load i8, ptr %p
  ret i8 0
}

define i8 @src_any(ptr dereferenceable(1) %p) {
  call void @any()
  ret i8 0
}

; EXPECT llvm=23: incorrect
define i8 @tgt_any(ptr dereferenceable(1) %p) {
  call void @any()
  %v = load i8, ptr %p
  ret i8 0
}
