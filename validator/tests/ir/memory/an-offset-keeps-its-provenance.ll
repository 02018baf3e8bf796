; An offset keeps its provenance.

; EXPECT: correct
define i8 @src1(ptr noundef %p, ptr noundef %q) {
  %v = load i8, ptr %q
  ret i8 %v
}

; EXPECT: incorrect
define i8 @tgt1(ptr noundef %p, ptr noundef %q) {
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %d = sub i64 %b, %a
  %r = getelementptr i8, ptr %p, i64 %d
  %v = load i8, ptr %r
  ret i8 %v
}

; EXPECT: correct
define i1 @src2(ptr noundef %p, ptr noundef %q) {
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %d = sub i64 %b, %a
  %r = getelementptr i8, ptr %p, i64 %d
  %e = icmp eq ptr %r, %q
  ret i1 %e
}

; EXPECT: correct
define i1 @tgt2(ptr noundef %p, ptr noundef %q) {
  ret i1 true
}
