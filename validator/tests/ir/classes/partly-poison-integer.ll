; Partly poison integer.
; The fold belongs to its class, and no fault that is planted beside it, in %sum, does.

@out = global i8 0
@g = global i8 0

; EXPECT: correct
define i8 @src1(i8 noundef %x, ptr noundef %p) {
  %w = load i16, ptr %p
  %r = load i8, ptr %p
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret i8 %r
}

; EXPECT: known partly-poison-integer
define i8 @tgt1a(i8 noundef %x, ptr noundef %p) {
  %w = load i16, ptr %p
  %r = trunc i16 %w to i8
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt1b(i8 noundef %x, ptr noundef %p) {
  %w = load i16, ptr %p
  %r = trunc i16 %w to i8
  %sum = add nsw i8 %x, 1
  store i8 %sum, ptr @out
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt1c(i8 noundef %x, ptr noundef %p) {
  %w = load i16, ptr %p
  %r = trunc i16 %w to i8
  %sum = add i8 %x, 2
  store i8 %sum, ptr @out
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt1d(i8 noundef %x, ptr noundef %p) {
  %w = load i16, ptr %p
  %r = trunc i16 %w to i8
  %sum = udiv i8 1, %x
  store i8 %sum, ptr @out
  ret i8 %r
}

; EXPECT: correct
define <2 x i8> @src2(i8 noundef %x, ptr noundef %p) {
  %w = load <2 x i16>, ptr %p
  %r = load <2 x i8>, ptr %p
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret <2 x i8> %r
}

; EXPECT: known partly-poison-integer
define <2 x i8> @tgt2a(i8 noundef %x, ptr noundef %p) {
  %w = load <2 x i16>, ptr %p
  %l = extractelement <2 x i16> %w, i64 0
  %r = bitcast i16 %l to <2 x i8>
  %sum = add i8 %x, 1
  store i8 %sum, ptr @out
  ret <2 x i8> %r
}

; EXPECT: incorrect
define <2 x i8> @tgt2b(i8 noundef %x, ptr noundef %p) {
  %w = load <2 x i16>, ptr %p
  %l = extractelement <2 x i16> %w, i64 0
  %r = bitcast i16 %l to <2 x i8>
  %sum = add nsw i8 %x, 1
  store i8 %sum, ptr @out
  ret <2 x i8> %r
}

; EXPECT: incorrect
define <2 x i8> @tgt2c(i8 noundef %x, ptr noundef %p) {
  %w = load <2 x i16>, ptr %p
  %l = extractelement <2 x i16> %w, i64 0
  %r = bitcast i16 %l to <2 x i8>
  %sum = add i8 %x, 2
  store i8 %sum, ptr @out
  ret <2 x i8> %r
}

; EXPECT: incorrect
define <2 x i8> @tgt2d(i8 noundef %x, ptr noundef %p) {
  %w = load <2 x i16>, ptr %p
  %l = extractelement <2 x i16> %w, i64 0
  %r = bitcast i16 %l to <2 x i8>
  %sum = udiv i8 1, %x
  store i8 %sum, ptr @out
  ret <2 x i8> %r
}
