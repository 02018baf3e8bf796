; Only the address of the parameter is captured.
; EXPECT @f: unknown returned-uncaptured

target triple = "x86_64-unknown-linux-gnu"

define ptr @f(ptr %a0, ptr dereferenceable(8) captures(address) %a1) {
  ret ptr %a1
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"

define dereferenceable(4) ptr @f(ptr %a0, ptr dereferenceable(8) captures(address) %a1) {
  ret ptr %a1
}
