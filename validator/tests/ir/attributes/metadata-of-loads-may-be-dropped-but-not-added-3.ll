; Metadata of loads may be dropped but not added.

!0 = !{i64 4}

; EXPECT: correct
define ptr @src1(ptr noundef %p) {
  %r = load ptr, ptr %p, !align !0
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt1(ptr noundef %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}

; EXPECT: correct
define ptr @src2(ptr noundef %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt2a(ptr noundef %p) {
  %r = load ptr, ptr %p, !align !0
  ret ptr %r
}

; EXPECT: incorrect
define ptr @tgt2b(ptr noundef %p) {
  %r = load ptr, ptr %p, !dereferenceable !0
  ret ptr %r
}

; EXPECT: correct
define ptr @src3(ptr noundef %p) {
  %r = load ptr, ptr %p, !dereferenceable !0
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt3(ptr noundef %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}
