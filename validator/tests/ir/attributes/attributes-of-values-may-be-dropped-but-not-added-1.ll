; Attributes of values may be dropped but not added.

; EXPECT: correct
define i8 @src1(i8 noundef %x) {
  ret i8 %x
}

; EXPECT: correct
define i8 @tgt1(i8 %x) {
  ret i8 %x
}

define i8 @src2(i8 %x) {
  ret i8 %x
}

; EXPECT: incorrect
define i8 @tgt2a(i8 noundef %x) {
  ret i8 %x
}

; EXPECT: incorrect
define noundef i8 @tgt2b(i8 %x) {
  ret i8 %x
}

; EXPECT: incorrect
define i8 @tgt2c(i8 range(i8 -3, 9) %x) {
  ret i8 %x
}

; EXPECT: incorrect
define range(i8 -3, 9) i8 @tgt2d(i8 %x) {
  ret i8 %x
}

; EXPECT: correct
define noundef i8 @src3(i8 %x) {
  ret i8 %x
}

; EXPECT: correct
define i8 @tgt3(i8 %x) {
  ret i8 %x
}

; EXPECT: correct
define i8 @src4(i8 range(i8 -3, 9) %x) {
  ret i8 %x
}

; EXPECT: correct
define i8 @tgt4(i8 %x) {
  ret i8 %x
}

; EXPECT: correct
define range(i8 -3, 9) i8 @src5(i8 %x) {
  ret i8 %x
}

; EXPECT: correct
define i8 @tgt5(i8 %x) {
  ret i8 %x
}

; EXPECT: correct
define ptr @src6(ptr nonnull %x) {
  ret ptr %x
}

; EXPECT: correct
define ptr @tgt6(ptr %x) {
  ret ptr %x
}

define ptr @src7(ptr %x) {
  ret ptr %x
}

; EXPECT: incorrect
define ptr @tgt7a(ptr nonnull %x) {
  ret ptr %x
}

; EXPECT: incorrect
define nonnull ptr @tgt7b(ptr %x) {
  ret ptr %x
}

; EXPECT: incorrect
define ptr @tgt7c(ptr align 4 %x) {
  ret ptr %x
}

; EXPECT: incorrect
define align 4 ptr @tgt7d(ptr %x) {
  ret ptr %x
}

; EXPECT: incorrect
define ptr @tgt7e(ptr dereferenceable(2) %x) {
  ret ptr %x
}

; EXPECT: incorrect
define dereferenceable(2) ptr @tgt7f(ptr %x) {
  ret ptr %x
}

; EXPECT: incorrect
define ptr @tgt7g(ptr dereferenceable_or_null(2) %x) {
  ret ptr %x
}

; EXPECT: incorrect
define dereferenceable_or_null(2) ptr @tgt7h(ptr %x) {
  ret ptr %x
}

; EXPECT: correct
define nonnull ptr @src8(ptr %x) {
  ret ptr %x
}

; EXPECT: correct
define ptr @tgt8(ptr %x) {
  ret ptr %x
}

; EXPECT: correct
define ptr @src9(ptr align 4 %x) {
  ret ptr %x
}

; EXPECT: correct
define ptr @tgt9(ptr %x) {
  ret ptr %x
}

; EXPECT: correct
define align 4 ptr @src10(ptr %x) {
  ret ptr %x
}

; EXPECT: correct
define ptr @tgt10(ptr %x) {
  ret ptr %x
}

; EXPECT: correct
define ptr @src11(ptr dereferenceable(2) %x) {
  ret ptr %x
}

; EXPECT: correct
define ptr @tgt11(ptr %x) {
  ret ptr %x
}

; EXPECT: correct
define dereferenceable(2) ptr @src12(ptr %x) {
  ret ptr %x
}

; EXPECT: correct
define ptr @tgt12(ptr %x) {
  ret ptr %x
}

; EXPECT: correct
define ptr @src13(ptr dereferenceable_or_null(2) %x) {
  ret ptr %x
}

; EXPECT: correct
define ptr @tgt13(ptr %x) {
  ret ptr %x
}

; EXPECT: correct
define dereferenceable_or_null(2) ptr @src14(ptr %x) {
  ret ptr %x
}

; EXPECT: correct
define ptr @tgt14(ptr %x) {
  ret ptr %x
}

; EXPECT: correct
define half @src15(half nofpclass(inf) %x) {
  ret half %x
}

; EXPECT: correct
define half @tgt15(half %x) {
  ret half %x
}

define half @src16(half %x) {
  ret half %x
}

; EXPECT: incorrect
define half @tgt16a(half nofpclass(inf) %x) {
  ret half %x
}

; EXPECT: incorrect
define nofpclass(inf) half @tgt16b(half %x) {
  ret half %x
}

; EXPECT: correct
define nofpclass(inf) half @src17(half %x) {
  ret half %x
}

; EXPECT: correct
define half @tgt17(half %x) {
  ret half %x
}
