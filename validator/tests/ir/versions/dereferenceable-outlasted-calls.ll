; Dereferenceable outlasted calls.

declare void @any()
declare void @keeps() nofree nosync
declare dereferenceable(1) ptr @get()

define void @src1(ptr dereferenceable(1) %p) {
  call void @any()
  ret void
}

; EXPECT: correct
; EXPECT llvm=23,24: incorrect ub
define void @tgt1(ptr dereferenceable(1) %p) {
  call void @any()
  load i8, ptr %p
  ret void
}

define void @src2() {
  %p = call ptr @get()
  call void @any()
  ret void
}

; EXPECT: correct
; EXPECT llvm=23,24: incorrect ub
define void @tgt2() {
  %p = call ptr @get()
  call void @any()
  load i8, ptr %p
  ret void
}

define void @src3(ptr dereferenceable(1) %p) {
  call void @keeps()
  ret void
}

; EXPECT llvm=22,23,24: correct
define void @tgt3(ptr dereferenceable(1) %p) {
  call void @keeps()
  load i8, ptr %p
  ret void
}

define void @src4(ptr dereferenceable(1) %p) nofree nosync {
  call void @any()
  ret void
}

; EXPECT llvm=22,23,24: correct
define void @tgt4(ptr dereferenceable(1) %p) nofree nosync {
  call void @any()
  load i8, ptr %p
  ret void
}
