; A returned pointer can be written through.

define ptr @src(ptr noundef %p) {
  ret ptr %p
}

; EXPECT: incorrect ub
define ptr @tgt(ptr noundef captures(address, read_provenance) %p) {
  ret ptr %p
}
