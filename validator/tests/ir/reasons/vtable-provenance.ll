; A lowered type test looks only at the address.

@vt = constant [1 x ptr] zeroinitializer, !type !0
!0 = !{i64 0, !"A"}

define i1 @src(ptr noundef %p) {
  %r = call i1 @llvm.type.test(ptr %p, metadata !"A")
  ret i1 %r
}

; EXPECT: unknown vtable-provenance
define i1 @tgt(ptr noundef %p) {
  %r = icmp eq ptr %p, @vt
  ret i1 %r
}
