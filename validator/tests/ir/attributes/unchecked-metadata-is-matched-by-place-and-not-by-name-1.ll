; Unchecked metadata is matched by place and not by name.

!0 = !{}

; EXPECT: correct
define i8 @src(ptr %p, ptr %q) {
  %1 = load i8, ptr %p, !invariant.load !0
  %2 = load i8, ptr %q
  ret i8 %1
}

; EXPECT: correct
define i8 @tgt1(ptr %p, ptr %q) {
  %renamed = load i8, ptr %p, !invariant.load !0
  ret i8 %renamed
}

; EXPECT: incorrect ub
define i8 @tgt2(ptr %p, ptr %q) {
  %1 = load i8, ptr %p
  %2 = load i8, ptr %q, !invariant.load !0
  ret i8 %1
}
