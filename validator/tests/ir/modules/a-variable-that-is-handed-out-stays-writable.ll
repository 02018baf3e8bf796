; The caller may write through the result.
; EXPECT @f: incorrect

target triple = "x86_64-unknown-linux-gnu"

@counter = internal global i64 1, align 8

define ptr @f(i8 %a0, ptr %a1) {
  %v2 = select i1 false, ptr @counter, ptr @counter
  ret ptr %v2
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"

@counter = internal constant i64 1, align 8

define ptr @f(i8 %a0, ptr %a1) {
  %v2 = select i1 false, ptr @counter, ptr @counter
  ret ptr %v2
}
