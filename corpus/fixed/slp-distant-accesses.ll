; passes: slp-vectorizer
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The target has UB where the source has none: an access outside the pointer's object.
; llvm: 19.1.7
; origin: seed 19, case 914830, mutated from straight-lanes.ll, @predicates
; lines: 13
; format: 1

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p) {
entry:
  %v0 = getelementptr i32, ptr %p, i64 1
  %v1 = getelementptr i32, ptr %p, i64 2
  %v2 = getelementptr i32, ptr %p, i64 4294967295
  store i32 0, ptr %p, align 1
  store i32 0, ptr %v0, align 1
  store i32 0, ptr %v1, align 1
  store i32 0, ptr %v2, align 1
  ret void
}
