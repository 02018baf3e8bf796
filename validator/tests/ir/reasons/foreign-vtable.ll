; A lowered checked load reads its slot, whatever the pointer is.

@vt = constant [1 x ptr] zeroinitializer, !type !0
!0 = !{i64 0, !"A"}

define ptr @src(ptr noundef %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}

; EXPECT: unknown foreign-vtable
define ptr @tgt(ptr noundef %p) {
  %x = call {ptr, i1} @llvm.type.checked.load(ptr %p, i32 0, metadata !"A")
  %r = extractvalue {ptr, i1} %x, 0
  ret ptr %r
}
