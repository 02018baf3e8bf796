; Two steps within an object are one.

define ptr @src(i64 noundef %a) {
  %p = inttoptr i64 %a to ptr
  %q = getelementptr inbounds i8, ptr %p, i64 4
  %r = getelementptr inbounds i8, ptr %q, i64 8
  ret ptr %r
}

; EXPECT: correct
define ptr @tgt(i64 noundef %a) {
  %p = inttoptr i64 %a to ptr
  %r = getelementptr inbounds i8, ptr %p, i64 12
  ret ptr %r
}
