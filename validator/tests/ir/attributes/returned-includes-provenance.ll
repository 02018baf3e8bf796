; Incorrect: returned: "always returns the argument"; %q has the address of %p but not its provenance.

define ptr @src(ptr noundef  %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %q, ptr %p
  ret ptr %r
}
; EXPECT: unknown regrouped-result
define ptr @tgt(ptr noundef returned %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %q, ptr %p
  ret ptr %r
}
