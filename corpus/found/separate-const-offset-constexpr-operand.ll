; passes: separate-const-offset-from-gep
; expect: crash
; why: SIGSEGV in llvm::computeKnownBits < llvm::isKnownNonNegative < llvm::SeparateConstOffsetFromGEPPass::run
; llvm: 22.1.8
; origin: seed 2026, case 226948, mutated from profile gep
; lines: 9
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(ptr %p) {
entry:
  %v0 = add nsw i8 ptrtoint (ptr @g to i8), 1
  %v1 = getelementptr i8, ptr %p, i8 %v0
  ret ptr %v1
}

@g = external global i8
