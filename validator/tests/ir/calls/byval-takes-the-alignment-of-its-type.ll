; The two types are as large, and are passed in other places.
; EXPECT @f: incorrect

target triple = "x86_64-unknown-linux-gnu"
declare void @k(ptr byval(i64), ptr byval([32 x i8]))

define void @f(ptr align 32 %p) {
  call void @k(ptr byval(i64) %p, ptr byval([32 x i8]) %p)
  ret void
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"
declare void @k(ptr byval(i64), ptr byval(<8 x float>))

define void @f(ptr align 32 %p) {
  call void @k(ptr byval(i64) %p, ptr byval(<8 x float>) %p)
  ret void
}
