; passes: slp-vectorizer
; expect: miscompile
; why: At @use.i32(), object1+4 holds 1 in the source and 0 in the target.
; llvm: 22.1.2
; clean-on: 23
; origin: seed 12, case 5479, profile memory
; lines: 13
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use.i32()

define void @f(ptr %p) #0 {
entry:
  %v0 = getelementptr i8, ptr %p, i64 4
  %v1 = sub i32 1, 0
  %v2 = mul i32 0, 0
  store i32 %v1, ptr %v0, align 4
  store i32 %v2, ptr %p, align 4
  call void @use.i32()
  ret void
}

attributes #0 = { "target-features"="+avx2" }
