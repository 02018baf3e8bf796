; The slot is dead when @fill writes it, which is UB.

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare i32 @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn

define i32 @src() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  %r = call i32 @fill(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i32 %r
}

; EXPECT: incorrect
define i32 @tgt() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  %r = call i32 @fill(ptr %a)
  ret i32 %r
}
