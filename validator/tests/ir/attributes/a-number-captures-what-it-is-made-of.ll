define i64 @src_distance(ptr %p, ptr %q) {
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %d = sub i64 %a, %b
  ret i64 %d
}

; EXPECT: incorrect
define i64 @each_has_its_own_address(ptr captures(none) %p, ptr captures(none) %q) {
  %a = ptrtoint ptr %p to i64
  %b = ptrtoint ptr %q to i64
  %d = sub i64 %a, %b
  ret i64 %d
}

define i64 @src_number(ptr %p) {
  %a = ptrtoint ptr %p to i64
  ret i64 %a
}

; EXPECT: unknown leaked-address
define i64 @provenance_gets_out(ptr captures(address) %p) {
  %a = ptrtoint ptr %p to i64
  ret i64 %a
}

define i1 @src_null(ptr dereferenceable_or_null(4) %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

; EXPECT: incorrect
define i1 @nullness_gets_out(ptr captures(none) dereferenceable_or_null(4) %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define ptr @src_masked(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}

; EXPECT: incorrect
define ptr @a_mask_returns_its_pointer(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr captures(none) %p, i64 -8)
  ret ptr %r
}
