; The caller may turn the number of the source back into a pointer.
; EXPECT @f: unknown leaked-address

define i64 @f(ptr noundef  %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}

; TARGET

define i64 @f(ptr noundef captures(address) %p) {
  %i = ptrtoaddr ptr %p to i64
  ret i64 %i
}
