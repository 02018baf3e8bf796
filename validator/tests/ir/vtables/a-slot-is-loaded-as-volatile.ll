declare void @method()
@table = constant [1 x ptr] [ptr @method], !type !0

define void @src(ptr %vtable) {
  %is = call i1 @llvm.type.test(ptr %vtable, metadata !"class")
  call void @llvm.assume(i1 %is)
  %f = load volatile ptr, ptr %vtable
  call void %f()
  ret void
}

; EXPECT: unknown vtable-provenance
define void @direct(ptr %vtable) {
  %is = call i1 @llvm.type.test(ptr %vtable, metadata !"class")
  call void @llvm.assume(i1 %is)
  %f = load volatile ptr, ptr %vtable
  call void @method()
  ret void
}

!0 = !{i64 0, !"class"}
