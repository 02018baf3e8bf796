; passes: separate-const-offset-from-gep
; expect: miscompile
; why: The source returns object1+4 and the target object1+260.
; llvm: 22.1.8
; lines: 10
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(ptr %p, i64 %x) {
entry:
  %v0 = add nuw i64 %x, 5
  %v1 = trunc i64 %v0 to i8
  %v2 = zext i8 %v1 to i64
  %v3 = getelementptr i8, ptr %p, i64 %v2
  ret ptr %v3
}
