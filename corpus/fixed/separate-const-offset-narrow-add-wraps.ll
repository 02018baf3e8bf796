; passes: separate-const-offset-from-gep
; expect: miscompile
; why: The source returns object2 and the target object2+32.
; llvm: 22.1.2
; clean-on: 23
; origin: seed 7, case 394, profile gep
; lines: 9
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(i5 %x, ptr %p) {
entry:
  %v0 = add i5 %x, 1
  %v1 = sext i5 %v0 to i8
  %v2 = getelementptr inbounds i8, ptr %p, i8 %v1
  ret ptr %v2
}
