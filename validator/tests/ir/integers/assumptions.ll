; Assumptions.

; EXPECT: correct
define i8 @src1(i8 %x) {
  %c = icmp ult i8 %x, 16
  call void @llvm.assume(i1 %c)
  %r = and i8 %x, 15
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1a(i8 %x) {
  ret i8 %x
}

; EXPECT: incorrect
define i8 @tgt1b(i8 %x) {
  %c = icmp ult i8 %x, 15
  call void @llvm.assume(i1 %c)
  %r = and i8 %x, 15
  ret i8 %r
}

; EXPECT: correct
define i1 @src2(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  ret i1 true
}

; EXPECT: correct
define i1 @tgt2(ptr noundef %p) {
  %r = icmp ne ptr %p, null
  ret i1 %r
}

; EXPECT: correct
define i1 @src3(ptr noundef %p) {
  ret i1 true
}

; EXPECT: incorrect ub
define i1 @tgt3a(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  ret i1 true
}

; EXPECT: incorrect ub
define i1 @tgt3b(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 8)]
  ret i1 true
}

; EXPECT: incorrect ub
define i1 @tgt3c(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 4)]
  ret i1 true
}

; EXPECT: correct
define i1 @src4(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 8)]
  ret i1 true
}

; EXPECT: correct
define i1 @tgt4(ptr noundef %p) {
  %a = ptrtoint ptr %p to i3
  %r = icmp eq i3 %a, 0
  ret i1 %r
}

; EXPECT: correct
define i1 @src5(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 4)]
  ret i1 true
}

; EXPECT: correct
define i1 @tgt5(ptr noundef %p) {
  %v = load i32, ptr %p, align 1
  %r = or i1 true, true
  ret i1 %r
}
