; The source has UB if %d is poison, but not if it is undef. Each target uses %d once, and has UB for undef too.

declare void @llvm.assume(i1)

; EXPECT: correct
define void @src(i1 %d) {
  %s = or i1 %d, true
  call void @llvm.assume(i1 %s)
  ret void
}

; EXPECT: undef-only ub
; EXPECT no-undef: correct
define void @branches(i1 %d) {
  br i1 %d, label %a, label %b
a:
  ret void
b:
  ret void
}

; EXPECT: undef-only ub
; EXPECT no-undef: correct
define void @claims(i1 noundef %d) {
  ret void
}

; EXPECT: undef-only ub
; EXPECT no-undef: correct
define void @assumes(i1 %d) {
  call void @llvm.assume(i1 true) [ "noundef"(i1 %d) ]
  ret void
}
