; Its range includes 0.

@sym = external hidden global i8, !absolute_symbol !0
!0 = !{i64 0, i64 256}

define i1 @src() {
  %r = icmp eq ptr @sym, null
  ret i1 %r
}

; EXPECT: unknown unchecked-metadata
define i1 @tgt() {
  %r = icmp eq ptr @sym, null
  ret i1 false
}
