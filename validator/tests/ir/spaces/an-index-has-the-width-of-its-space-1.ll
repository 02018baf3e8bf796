; An index has the width of its space.

target datalayout = "p1:32:32"

; EXPECT: correct
define ptr addrspace(1) @src(ptr addrspace(1) noundef %p) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4294967300
  ret ptr addrspace(1) %q
}

; EXPECT: correct
define ptr addrspace(1) @tgt1(ptr addrspace(1) noundef %p) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 4
  ret ptr addrspace(1) %q
}

; EXPECT: incorrect
define ptr addrspace(1) @tgt2(ptr addrspace(1) noundef %p) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 5
  ret ptr addrspace(1) %q
}
