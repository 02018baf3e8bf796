; Those bits are their addresses.
; EXPECT @f: unknown bits-above-index

target datalayout = "e-p:64:64:64:32-i64:64-n32:64"

@g = external global i8
@g1 = external global i8

define i1 @f() {
entry:
  %v0 = icmp eq i32 ptrtoint (ptr @g1 to i32), ptrtoint (ptr @g to i32)
  ret i1 %v0
}

; TARGET

target datalayout = "e-p:64:64:64:32-i64:64-n32:64"

@g = external global i8
@g1 = external global i8

define i1 @f() {
entry:
  ret i1 false
}
