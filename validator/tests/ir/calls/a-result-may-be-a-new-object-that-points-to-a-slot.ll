; The second store may be to the slot.
; EXPECT @f: unknown unmarked-allocation

target triple = "x86_64-unknown-linux-gnu"

declare ptr @g0(ptr) memory(inaccessiblemem: readwrite)

define i64 @f(ptr %a0, ptr %a1) {
  %slot2 = alloca i64, align 8
  %v3 = call ptr @g0(ptr %slot2)
  %v4 = load ptr, ptr %v3, align 1
  store i64 1, ptr %slot2, align 1
  store i64 2, ptr %v4, align 1
  %v6 = load i64, ptr %slot2, align 1
  ret i64 %v6
}

; TARGET

target triple = "x86_64-unknown-linux-gnu"

declare ptr @g0(ptr) memory(inaccessiblemem: readwrite)

define i64 @f(ptr %a0, ptr %a1) {
  %slot2 = alloca i64, align 8
  %v3 = call ptr @g0(ptr %slot2)
  %v4 = load ptr, ptr %v3, align 1
  store i64 2, ptr %v4, align 1
  store i64 1, ptr %slot2, align 1
  %v6 = load i64, ptr %slot2, align 1
  ret i64 %v6
}
