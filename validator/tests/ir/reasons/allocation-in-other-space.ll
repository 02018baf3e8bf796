; A noalias result is a new object only in address space 0.

declare noalias ptr addrspace(1) @make()

define i1 @src(ptr addrspace(1) noundef dereferenceable(1) %p) {
  %q = call ptr addrspace(1) @make()
  %r = icmp eq ptr addrspace(1) %p, %q
  ret i1 %r
}

; EXPECT: unknown allocation-in-other-space
define i1 @tgt(ptr addrspace(1) noundef dereferenceable(1) %p) {
  %q = call ptr addrspace(1) @make()
  %r = icmp eq ptr addrspace(1) %p, %q
  ret i1 false
}
