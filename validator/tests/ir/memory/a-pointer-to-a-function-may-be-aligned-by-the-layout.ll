target datalayout = "Fn32"

declare void @g()

define i64 @src() {
  %a = ptrtoint ptr @g to i64
  %low = and i64 %a, 3
  ret i64 %low
}

; EXPECT: correct
define i64 @folded() {
  ret i64 0
}
