; passes: slp-vectorizer
; expect: miscompile
; why: The source returns NaN (0xffff0000) and the target NaN (0x7fc00000). The runs first part at %v4, which is NaN (0xffff0000) in the source and NaN (0x7fc00000) in the target.
; llvm: 22.1.8
; origin: seed 5, case 30122, mutated from profile memory
; lines: 13
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define float @f(ptr %p) {
entry:
  %v0 = getelementptr i8, ptr %p, i8 4
  %v1 = load float, ptr %p, align 1
  %v2 = load float, ptr %v0, align 4
  %v3 = fadd float %v2, 0.000000e+00
  store float %v1, ptr %p, align 4
  store float %v3, ptr %v0, align 4
  %v4 = load float, ptr %p, align 4
  ret float %v4
}
