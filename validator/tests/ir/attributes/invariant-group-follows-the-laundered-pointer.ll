; The promise is tied to the pointer's name.
; EXPECT @f: unknown unchecked-metadata

define i8 @f(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  store i8 2, ptr %q, !invariant.group !0
  %v = load i8, ptr %q, !invariant.group !0
  ret i8 %v
}
!0 = !{}

; TARGET

define i8 @f(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  store i8 2, ptr %p, !invariant.group !0
  %v = load i8, ptr %p, !invariant.group !0
  ret i8 %v
}
!0 = !{}
