; The bit that is set is no part of the address.
; EXPECT @f: unknown bits-above-index

target datalayout = "p:64:64:64:32"

define ptr @f(i64 %x) {
  %y = or i64 %x, 4294967296
  %p = inttoptr i64 %y to ptr
  ret ptr %p
}

; TARGET

target datalayout = "p:64:64:64:32"

define nonnull ptr @f(i64 %x) {
  %y = or i64 %x, 4294967296
  %p = inttoptr i64 %y to ptr
  ret ptr %p
}
