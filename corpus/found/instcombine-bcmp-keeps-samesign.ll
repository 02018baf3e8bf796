; passes: instcombine
; expect: miscompile
; why: The source returns false and the target poison.
; llvm: 22.1.8
; lines: 9
; format: 1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f(ptr %p, ptr %q) {
entry:
  %v0 = call i32 @memcmp(ptr %p, ptr %q, i64 3)
  %v1 = icmp samesign eq i32 %v0, 0
  ret i1 %v1
}

declare i32 @memcmp(ptr, ptr, i64)
