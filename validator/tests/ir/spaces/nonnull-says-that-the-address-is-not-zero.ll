; Only the index bits count.
; EXPECT @f: correct

target datalayout = "p:64:64:64:32"

define i1 @f(ptr nonnull %p) {
  %a = ptrtoaddr ptr %p to i32
  %c = icmp ne i32 %a, 0
  ret i1 %c
}

; TARGET

target datalayout = "p:64:64:64:32"

define i1 @f(ptr nonnull %p) {
  ret i1 true
}
