; No other code knows the copy, and yet the load can point to it.
; EXPECT @f: incorrect | unknown

target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i8 %a0, ptr byval(i64) %a1) {
  store ptr %a1, ptr %a1, align 8
  %v3 = load volatile ptr, ptr %a1, align 8
  store i32 1, ptr %a1, align 1
  store i32 2, ptr %v3, align 1
  %v4 = load i32, ptr %a1, align 1
  ret i32 %v4
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i8 %a0, ptr byval(i64) %a1) {
  store ptr %a1, ptr %a1, align 8
  %v3 = load volatile ptr, ptr %a1, align 8
  store i32 2, ptr %v3, align 1
  store i32 1, ptr %a1, align 1
  %v4 = load i32, ptr %a1, align 1
  ret i32 %v4
}
