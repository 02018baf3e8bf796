; Gep flags.

; EXPECT: correct
define ptr @src1(ptr %p, i64 %i) {
  %r = getelementptr inbounds i16, ptr %p, i64 %i
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt1(ptr %p, i64 %i) {
  %r = getelementptr  i16, ptr %p, i64 %i
  ret ptr %r
}

; EXPECT: correct
define ptr @src2(ptr %p, i64 %i) {
  %r = getelementptr  i16, ptr %p, i64 %i
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt2a(ptr %p, i64 %i) {
  %r = getelementptr inbounds i16, ptr %p, i64 %i
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt2b(ptr %p, i64 %i) {
  %r = getelementptr nusw i16, ptr %p, i64 %i
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt2c(ptr %p, i64 %i) {
  %r = getelementptr nuw i16, ptr %p, i64 %i
  ret ptr %r
}

; EXPECT: correct
define ptr @src3(ptr %p, i64 %i) {
  %r = getelementptr nusw i16, ptr %p, i64 %i
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt3(ptr %p, i64 %i) {
  %r = getelementptr  i16, ptr %p, i64 %i
  ret ptr %r
}

; EXPECT: correct
define ptr @src4(ptr %p, i64 %i) {
  %r = getelementptr nuw i16, ptr %p, i64 %i
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt4(ptr %p, i64 %i) {
  %r = getelementptr  i16, ptr %p, i64 %i
  ret ptr %r
}

; EXPECT: correct
define ptr @src5(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %r = getelementptr inbounds i8, ptr %q, i64 -4
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt5a(ptr noundef %p) {
  %r = getelementptr i8, ptr %p, i64 4
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt5b(ptr noundef %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %r
}
