; passes: slp-vectorizer
; expect: miscompile
; undef-only: yes
; why: Afterwards object1+2 holds partly undef, such as 0 in the source and undef in the target. No other choice of the source matches either.
; llvm: 23.1.3
; lines: 11
; format: 1

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p, i16 %x) {
entry:
  %v0 = getelementptr i16, ptr %p, i64 1
  %v1 = add i16 1, 1
  %v2 = shl i16 %x, 1
  store i16 %v1, ptr %p, align 1
  store i16 %v2, ptr %v0, align 1
  ret void
}
