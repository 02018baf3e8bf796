; passes: slp-vectorizer
; expect: miscompile
; why: Afterwards object1 holds 0.0 in the source and -0.0 in the target.
; llvm: 23.1.3
; lines: 14
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p) {
entry:
  %v0 = getelementptr i32, ptr %p, i64 1
  %v1 = load float, ptr %v0, align 1
  %v2 = load float, ptr %p, align 1
  %v3 = fadd float %v2, -0.000000e+00
  %v4 = fadd nsz float %v1, 0.000000e+00
  %v5 = fadd float %v4, 0.000000e+00
  store float %v5, ptr %p, align 1
  store float %v3, ptr %p, align 4
  ret void
}
