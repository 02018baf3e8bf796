; Metadata of loads may be dropped but not added.

!0 = !{}

; EXPECT: correct
define i8 @src1(ptr noundef %p) {
  %r = load i8, ptr %p, !noundef !0
  ret i8 %r
}

; EXPECT: correct
define i8 @tgt1(ptr noundef %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: correct
define i8 @src2(ptr noundef %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt2(ptr noundef %p) {
  %r = load i8, ptr %p, !noundef !0
  ret i8 %r
}

; EXPECT: correct
define ptr @src3(ptr noundef %p) {
  %r = load ptr, ptr %p, !nonnull !0
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt3(ptr noundef %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}

; EXPECT: correct
define ptr @src4(ptr noundef %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt4(ptr noundef %p) {
  %r = load ptr, ptr %p, !nonnull !0
  ret ptr %r
}
