; A tail call may not access its caller's allocas.

declare void @llvm.masked.store.v2i8.p0(<2 x i8>, ptr, <2 x i1>)

define i8 @src(<2 x i8> %x) {
  %a = alloca <2 x i8>
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %x, ptr align 1 %a, <2 x i1> <i1 true, i1 false>)
  %v = load i8, ptr %a
  ret i8 %v
}

; EXPECT: incorrect
define i8 @tgt(<2 x i8> %x) {
  %a = alloca <2 x i8>
  tail call void @llvm.masked.store.v2i8.p0(<2 x i8> %x, ptr align 1 %a, <2 x i1> <i1 true, i1 false>)
  %v = load i8, ptr %a
  ret i8 %v
}
