; Spaces may alias.

target datalayout = "p1:32:32"

; EXPECT: correct
define i8 @src(ptr noundef %p, ptr addrspace(1) noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr addrspace(1) %q
  %r = load i8, ptr %p
  ret i8 %r
}

; EXPECT: incorrect
define i8 @tgt(ptr noundef %p, ptr addrspace(1) noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr addrspace(1) %q
  %r = load i8, ptr %p
  ret i8 1
}
