; Two casts of it need not agree.
; EXPECT @f: unknown non-integral-cast

target datalayout = "e-ni:1"
declare void @gc()
define i64 @f(ptr addrspace(1) noundef %p) {
  %a = ptrtoint ptr addrspace(1) %p to i64
  call void @gc()
  %b = ptrtoint ptr addrspace(1) %p to i64
  %r = sub i64 %a, %a
  ret i64 %r
}

; TARGET

target datalayout = "e-ni:1"
declare void @gc()
define i64 @f(ptr addrspace(1) noundef %p) {
  %a = ptrtoint ptr addrspace(1) %p to i64
  call void @gc()
  %b = ptrtoint ptr addrspace(1) %p to i64
  %r = sub i64 %a, %b
  ret i64 %r
}
