; A null that is not zero is refused.

target datalayout = "po1:32:32"

; EXPECT llvm=23: unsupported a null pointer that is not zero in address space 1 in the target
define i1 @src(ptr addrspace(1) %p) {
  ret i1 true
}
