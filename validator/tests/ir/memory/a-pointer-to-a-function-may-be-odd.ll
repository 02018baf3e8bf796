target datalayout = "Fi8"

declare void @g() align 4

define i64 @src() {
  %a = ptrtoint ptr @g to i64
  %low = and i64 %a, 3
  ret i64 %low
}

; EXPECT: incorrect
define i64 @folded() {
  ret i64 0
}
