; An index has the width of its space.

target datalayout = "p1:64:64:64:32"

; EXPECT: correct
define ptr addrspace(0) @src(ptr addrspace(0) noundef %p) {
  %q = getelementptr i8, ptr addrspace(0) %p, i64 4294967300
  ret ptr addrspace(0) %q
}

; EXPECT: incorrect
define ptr addrspace(0) @tgt(ptr addrspace(0) noundef %p) {
  %q = getelementptr i8, ptr addrspace(0) %p, i64 4
  ret ptr addrspace(0) %q
}
