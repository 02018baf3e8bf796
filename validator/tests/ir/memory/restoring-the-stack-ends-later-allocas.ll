; Restoring the stack ends later allocas.

; EXPECT: correct
define void @src() {
  %old = alloca i8
  %s = call ptr @llvm.stacksave.p0()
  %new = alloca i8, i8 2
  call void @llvm.stackrestore.p0(ptr %s)
  store i8 1, ptr %old
  ret void
}

; EXPECT: correct
define void @tgt1() {
  ret void
}

; EXPECT: incorrect ub
define void @tgt2() {
  %old = alloca i8
  %s = call ptr @llvm.stacksave.p0()
  %new = alloca i8, i8 2
  call void @llvm.stackrestore.p0(ptr %s)
  store i8 1, ptr %new
  ret void
}
