; The promise of !invariant.group is not checked.

define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; EXPECT: unknown unchecked-metadata
define i8 @tgt(ptr %p) {
  %v = load i8, ptr %p, !invariant.group !{}
  ret i8 %v
}
