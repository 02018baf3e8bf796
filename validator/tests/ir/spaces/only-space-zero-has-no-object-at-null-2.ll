; Only space zero has no object at null.

; EXPECT: correct
define i1 @src(ptr addrspace(1) noundef %p, ptr addrspace(1) %other) {
  store i8 0, ptr addrspace(1) %p
  %r = icmp eq ptr addrspace(1) %p, null
  ret i1 %r
}

; EXPECT: incorrect
define i1 @tgt(ptr addrspace(1) noundef %p, ptr addrspace(1) %other) {
  store i8 0, ptr addrspace(1) %p
  %r = icmp eq ptr addrspace(1) %p, null
  ret i1 false
}
