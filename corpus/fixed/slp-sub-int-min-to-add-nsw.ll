; passes: slp-vectorizer
; expect: miscompile
; why: Afterwards object1+2 holds 32512 in the source and poison in the target.
; llvm: 22.1.8
; clean-on: 23
; origin: seed 5, case 39837, mutated from straight-lanes.ll, @alternating
; lines: 12
; format: 1

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p) {
entry:
  %v0 = load i16, ptr %p, align 1
  %v1 = getelementptr i16, ptr %p, i64 1
  %v2 = add nsw i16 %v0, 0
  %v3 = sub nsw i16 %v0, -32768
  store i16 %v2, ptr %p, align 1
  store i16 %v3, ptr %v1, align 1
  ret void
}
