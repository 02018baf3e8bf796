; passes: separate-const-offset-from-gep
; expect: miscompile
; why: The source returns object1-128 and the target object1+128.
; llvm: 23.1.3
; lines: 9
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(i16 %x, ptr %p) {
entry:
  %v0 = add nsw i16 %x, 8
  %v1 = trunc i16 %v0 to i8
  %v2 = getelementptr i8, ptr %p, i8 %v1
  ret ptr %v2
}
