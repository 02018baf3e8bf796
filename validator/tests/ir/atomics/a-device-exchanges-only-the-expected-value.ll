; The flag says whether the values were equal.

define i8 @src(ptr %p, i8 noundef %x, i8 %y) {
  %r = cmpxchg volatile ptr %p, i8 %x, i8 %y seq_cst monotonic
  %v = extractvalue { i8, i1 } %r, 0
  %s = extractvalue { i8, i1 } %r, 1
  %t = select i1 %s, i8 %x, i8 %v
  ret i8 %t
}

; EXPECT no-undef: correct
define i8 @tgt(ptr %p, i8 noundef %x, i8 %y) {
  %r = cmpxchg volatile ptr %p, i8 %x, i8 %y seq_cst monotonic
  %v = extractvalue { i8, i1 } %r, 0
  ret i8 %v
}
