; On a GPU, LLVM knows that some address spaces do not alias.

target triple = "amdgcn-amd-amdhsa"

define i8 @src(ptr addrspace(1) noundef %p, ptr addrspace(3) noundef %q) {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr addrspace(3) %q
  %r = load i8, ptr addrspace(1) %p
  ret i8 %r
}

; EXPECT: unknown target-spaces
define i8 @tgt(ptr addrspace(1) noundef %p, ptr addrspace(3) noundef %q) {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr addrspace(3) %q
  %r = load i8, ptr addrspace(1) %p
  ret i8 1
}
