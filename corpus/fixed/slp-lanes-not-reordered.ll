; passes: slp-vectorizer
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: Afterwards object1 holds 0 in the source and 1 in the target.
; llvm: 19.1.7
; origin: seed 19, case 879139, mutated from profile memory
; lines: 17
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p) {
entry:
  %v0 = getelementptr i8, ptr %p, i64 4
  %v1 = getelementptr i8, ptr %p, i64 8
  %v2 = getelementptr i8, ptr %p, i64 12
  %v3 = load i32, ptr %v1, align 4
  %v4 = load i32, ptr %v2, align 4
  %v5 = trunc i32 %v4 to i8
  %v6 = trunc i32 %v3 to i8
  %v7 = zext nneg i8 %v5 to i32
  store i32 %v7, ptr %p, align 4
  %v8 = sext i8 %v6 to i32
  store i32 %v8, ptr %v0, align 4
  ret void
}
