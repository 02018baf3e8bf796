; A checked load may count on alignment.

@vt = constant [4 x ptr] zeroinitializer, !type !0
!0 = !{i64 0, !"A"}
declare {ptr, i1} @llvm.type.checked.load(ptr, i32, metadata)

define void @src() {
  %r = call {ptr, i1} @llvm.type.checked.load(ptr @vt, i32 1, metadata !"A")
  ret void
}

; EXPECT: unknown misaligned-slot
define void @tgt() {
  %s = getelementptr i8, ptr @vt, i32 1
  %r = load ptr, ptr %s, align 8
  ret void
}
