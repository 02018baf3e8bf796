; An `inbounds` step from an `inttoptr` stays in one object, whichever that is.

define i64 @src1(ptr %p, i64 %x) {
  %a = ptrtoint ptr %p to i64
  %q = inttoptr i64 %a to ptr
  %r = getelementptr inbounds i64, ptr %q, i64 %x
  %b = ptrtoint ptr %r to i64
  %d = sub i64 %a, %b
  ret i64 %d
}

; EXPECT: correct
define i64 @tgt1(ptr %p, i64 %x) {
  %d = mul nsw i64 %x, -8
  ret i64 %d
}

define i64 @src2(i64 %a) {
  %q = inttoptr i64 %a to ptr
  %r = getelementptr inbounds i8, ptr %q, i64 1
  %b = ptrtoint ptr %r to i64
  ret i64 %b
}

; EXPECT: incorrect
define i64 @tgt2(i64 %a) {
  ret i64 %a
}
