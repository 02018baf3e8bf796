; What the caller does with a result is not followed.

define ptr @src(ptr noundef %p) {
  ret ptr %p
}

; EXPECT: unknown read-only-result
define ptr @tgt(ptr noundef captures(address, read_provenance) %p) {
  ret ptr %p
}
