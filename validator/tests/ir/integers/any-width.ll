; Any width.

; EXPECT: correct
define i2 @src1(i2 noundef %x) {
  %r = add i2 %x, %x
  ret i2 %r
}

; EXPECT: correct
define i2 @tgt1a(i2 noundef %x) {
  %r = shl i2 %x, 1
  ret i2 %r
}

; EXPECT: incorrect poison
define i2 @tgt1b(i2 noundef %x) {
  %r = shl nuw i2 %x, 1
  ret i2 %r
}

; EXPECT: correct
define i7 @src2(i7 noundef %x) {
  %r = add i7 %x, %x
  ret i7 %r
}

; EXPECT: correct
define i7 @tgt2a(i7 noundef %x) {
  %r = shl i7 %x, 1
  ret i7 %r
}

; EXPECT: incorrect poison
define i7 @tgt2b(i7 noundef %x) {
  %r = shl nuw i7 %x, 1
  ret i7 %r
}

; EXPECT: correct
define i33 @src3(i33 noundef %x) {
  %r = add i33 %x, %x
  ret i33 %r
}

; EXPECT: correct
define i33 @tgt3a(i33 noundef %x) {
  %r = shl i33 %x, 1
  ret i33 %r
}

; EXPECT: incorrect poison
define i33 @tgt3b(i33 noundef %x) {
  %r = shl nuw i33 %x, 1
  ret i33 %r
}

; EXPECT: correct
define i64 @src4(i64 noundef %x) {
  %r = add i64 %x, %x
  ret i64 %r
}

; EXPECT: correct
define i64 @tgt4a(i64 noundef %x) {
  %r = shl i64 %x, 1
  ret i64 %r
}

; EXPECT: incorrect poison
define i64 @tgt4b(i64 noundef %x) {
  %r = shl nuw i64 %x, 1
  ret i64 %r
}

; EXPECT: correct
define i129 @src5(i129 noundef %x) {
  %r = add i129 %x, %x
  ret i129 %r
}

; EXPECT: correct
define i129 @tgt5a(i129 noundef %x) {
  %r = shl i129 %x, 1
  ret i129 %r
}

; EXPECT: incorrect poison
define i129 @tgt5b(i129 noundef %x) {
  %r = shl nuw i129 %x, 1
  ret i129 %r
}

; EXPECT: correct
define i300 @src6(i300 noundef %x) {
  %r = add i300 %x, %x
  ret i300 %r
}

; EXPECT: correct
define i300 @tgt6a(i300 noundef %x) {
  %r = shl i300 %x, 1
  ret i300 %r
}

; EXPECT: incorrect poison
define i300 @tgt6b(i300 noundef %x) {
  %r = shl nuw i300 %x, 1
  ret i300 %r
}
