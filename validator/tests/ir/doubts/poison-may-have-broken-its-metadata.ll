; Poison may have broken its metadata.

!0 = !{i8 0, i8 8}

; EXPECT llvm=15,16: correct
define i8 @src(ptr noundef %p) {
  %w = load i16, ptr %p
  store i16 %w, ptr %p
  %v = load i8, ptr %p, !range !0
  ret i8 %v
}

; EXPECT llvm=15: unknown poison-under-metadata
; EXPECT llvm=16: correct
define i8 @tgt(ptr noundef %p) {
  %v = load i8, ptr %p, !range !0
  ret i8 %v
}
