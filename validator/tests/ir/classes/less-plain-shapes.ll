; Known-unsound folds, in shapes that passes leave less plain.

@g = external global i8

; The narrow load becomes a truncation that was there already.
define i8 @src1(ptr %p) {
  %w = load i16, ptr %p, align 1
  %t = trunc i16 %w to i8
  %r = load i8, ptr %p, align 1
  ret i8 %r
}

; EXPECT: known partly-poison-integer
define i8 @tgt1(ptr %p) {
  %w = load i16, ptr %p, align 1
  %t = trunc i16 %w to i8
  ret i8 %t
}

; Its pointer has been through a slot.
define i8 @src2(ptr %p) {
  %s = alloca ptr
  %w = load i16, ptr %p
  store ptr %p, ptr %s
  %q = load ptr, ptr %s
  %r = load i8, ptr %q
  ret i8 %r
}

; EXPECT: known partly-poison-integer
define i8 @tgt2(ptr %p) {
  %w = load i16, ptr %p
  %r = trunc i16 %w to i8
  ret i8 %r
}

; The other arm of the select is loaded.
define ptr @src3(ptr %p, ptr %q) {
  %e = icmp eq ptr %p, @g
  %l = load ptr, ptr %q
  %r = select i1 %e, ptr %p, ptr %l
  ret ptr %r
}

; EXPECT: known pointer-equal-to-constant
define ptr @tgt3(ptr %p, ptr %q) {
  %e = icmp eq ptr %p, @g
  %l = load ptr, ptr %q
  %r = select i1 %e, ptr @g, ptr %l
  ret ptr %r
}

; The other arm is null.
define ptr @src4(ptr %p, i1 %c) {
  %i = ptrtoint ptr %p to i64
  %t = inttoptr i64 %i to ptr
  %r = select i1 %c, ptr %t, ptr null
  ret ptr %r
}

; EXPECT: known inttoptr-round-trip
define ptr @tgt4(ptr %p, i1 %c) {
  %i = ptrtoint ptr %p to i64
  %r = select i1 %c, ptr %p, ptr null
  ret ptr %r
}
