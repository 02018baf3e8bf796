; Lifetimes.

; EXPECT: correct
define i8 @src(i8 %x) {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 %x, ptr %a
  %r = load i8, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(i8 %x) {
  ret i8 %x
}

; EXPECT: incorrect ub
define i8 @tgt2(i8 %x) {
  %a = alloca i8
  store i8 %x, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  ret i8 %x
}

; EXPECT: incorrect
define i8 @tgt3(i8 %x) {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 %x, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  %r = load i8, ptr %a
  ret i8 %r
}
