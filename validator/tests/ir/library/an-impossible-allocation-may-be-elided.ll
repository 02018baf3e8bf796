; The allocation must fail, and yet LLVM takes one that it removes to succeed.
; EXPECT @f: unknown impossible-allocation

declare ptr @malloc(i64)

define i1 @f() {
  %p = call ptr @malloc(i64 -1)
  %failed = icmp eq ptr %p, null
  ret i1 %failed
}

; TARGET

define i1 @f() {
  ret i1 false
}
