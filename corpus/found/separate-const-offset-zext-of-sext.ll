; passes: separate-const-offset-from-gep
; expect: miscompile
; why: The source returns %p and the target %p+262144.
; llvm: 23.1.3
; origin: seed 30127, case 456311, mutated from profile gep
; lines: 10
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(i8 %x, ptr %p, i32 %y) {
entry:
  %v0 = sub nuw nsw i8 %x, 1
  %v1 = sext i8 %v0 to i16
  %v2 = zext i16 %v1 to i32
  %v3 = getelementptr [1 x { i32 }], ptr %p, i32 %y, i32 %v2, i32 0
  ret ptr %v3
}
