; A non integral pointer may not become a number.

target datalayout = "ni:1"

; EXPECT: correct
define i1 @src(ptr addrspace(1) noundef %p) {
  %r = icmp eq ptr addrspace(1) %p, null
  ret i1 %r
}

; EXPECT: unknown non-integral-cast
define i1 @tgt(ptr addrspace(1) noundef %p) {
  %a = ptrtoint ptr addrspace(1) %p to i64
  %r = icmp eq i64 %a, 0
  ret i1 %r
}
