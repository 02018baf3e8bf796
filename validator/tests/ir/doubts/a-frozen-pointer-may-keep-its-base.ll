define ptr @src(ptr captures(none) %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 1
  %r = freeze ptr %q
  ret ptr %r
}

; EXPECT: unknown refined-pointer
define ptr @earlier(ptr captures(none) %p) {
  %f = freeze ptr %p
  %r = getelementptr i8, ptr %f, i64 1
  ret ptr %r
}
