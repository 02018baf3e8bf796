; The memory is invariant only while it can be dereferenced.

declare void @g()

define i32 @src(ptr %p) {
  %v = load i32, ptr %p, !invariant.load !{}
  call void @g()
  ret i32 %v
}

; EXPECT: incorrect ub
define i32 @tgt(ptr %p) {
  call void @g()
  %v = load i32, ptr %p, !invariant.load !{}
  ret i32 %v
}

define i32 @src2(ptr %p) {
  %v = load i32, ptr %p, !invariant.load !{}
  call void @g() nofree nosync
  ret i32 %v
}

; EXPECT: correct
define i32 @tgt2(ptr %p) {
  call void @g() nofree nosync
  %v = load i32, ptr %p, !invariant.load !{}
  ret i32 %v
}
