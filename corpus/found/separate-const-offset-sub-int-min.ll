; passes: separate-const-offset-from-gep
; expect: miscompile
; why: The source returns object1+127 and the target object1-129.
; llvm: 22.1.8
; origin: seed 2026, case 1044904, profile gep
; lines: 8
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(i8 %x, ptr %p) {
entry:
  %v0 = sub nsw i8 %x, -128
  %v1 = getelementptr i8, ptr %p, i8 %v0
  ret ptr %v1
}
