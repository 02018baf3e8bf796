; A callee may fill the destination of a copy.

declare void @fill(ptr captures(none)) nounwind willreturn memory(argmem: readwrite)

; EXPECT: correct
define i8 @src1(ptr noalias noundef writable dereferenceable(8) align 8 %p) {
  %a = alloca i32
  call void @fill(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 4, i1 false)
  ret i8 0
}

; EXPECT: correct
define i8 @tgt1a(ptr noalias noundef writable dereferenceable(8) align 8 %p) {
  call void @fill(ptr %p)
  ret i8 0
}

; EXPECT: incorrect
define i8 @tgt1b(ptr noalias noundef writable dereferenceable(8) align 8 %p) {
  %a = alloca i32
  call void @fill(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 4, i1 false)
  ret i8 1
}

; EXPECT: correct
define i8 @src2(ptr noalias noundef writable dereferenceable(8) align 8 %p) {
  %a = alloca i32
  call void @fill(ptr %a)
  %v = load i32, ptr %a
  store i32 %v, ptr %p
  ret i8 0
}

; EXPECT: correct
define i8 @tgt2a(ptr noalias noundef writable dereferenceable(8) align 8 %p) {
  call void @fill(ptr %p)
  ret i8 0
}

; EXPECT: incorrect
define i8 @tgt2b(ptr noalias noundef writable dereferenceable(8) align 8 %p) {
  %a = alloca i32
  call void @fill(ptr %a)
  %v = load i32, ptr %a
  store i32 %v, ptr %p
  ret i8 1
}
