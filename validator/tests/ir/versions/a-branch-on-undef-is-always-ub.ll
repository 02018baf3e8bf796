; A branch on undef is always UB.

; EXPECT llvm=15,16,19,22: correct
define void @src() {
  ret void
}

; EXPECT llvm=15,16,19,22: incorrect
define void @tgt() {
  br i1 undef, label %a, label %a
a:
  ret void
}
