; A round trip of a pointer is removed, and a flag is added that has no model.

define ptr @src(ptr noundef %p, half noundef %x) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  ret ptr %q
}

; EXPECT: unknown beside-known-fold
define ptr @tgt(ptr noundef %p, half noundef %x) nocreateundeforpoison {
  ret ptr %p
}
