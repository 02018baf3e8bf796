; Broken metadata was UB.

!0 = !{}
!1 = !{}

; EXPECT llvm=15,16,19,22: correct
define void @src(ptr noundef %p) {
  %v = load ptr, ptr %p
  ret void
}

; EXPECT llvm=15: incorrect
; EXPECT llvm=16,19,22: correct
define void @tgt1(ptr noundef %p) {
  %v = load ptr, ptr %p, !nonnull !0
  ret void
}

; EXPECT llvm=15,16,19,22: incorrect
define void @tgt2(ptr noundef %p) {
  %v = load ptr, ptr %p, !nonnull !0, !noundef !1
  ret void
}
