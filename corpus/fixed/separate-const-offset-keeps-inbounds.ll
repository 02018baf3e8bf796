; passes: separate-const-offset-from-gep
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns object3 and the target poison.
; llvm: 19.1.7
; origin: seed 11, case 1906, profile gep
; lines: 8
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(i1 %c, ptr %p, ptr %q, i8 %x, i1 %d, ptr %r) {
entry:
  %v0 = or disjoint i8 %x, 1
  %v1 = getelementptr inbounds i8, ptr %r, i8 %v0
  ret ptr %v1
}
