; passes: slp-vectorizer
; expect: miscompile
; why: Afterwards object1+2 holds the bytes 00 00 in the source and the bytes 01 00 in the target.
; llvm: 22.1.8
; origin: seed 2026, case 1127105, mutated from straight-lanes.ll, @shifts
; lines: 13
; format: 1

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p) {
entry:
  %v0 = getelementptr i16, ptr %p, i64 1
  %v1 = zext i4 0 to i16
  store i16 %v1, ptr %v0, align 1
  call void @use.i4()
  %v2 = zext i4 0 to i16
  store i16 %v2, ptr %p, align 1
  ret void
}

declare void @use.i4() memory(argmem: readwrite, inaccessiblemem: readwrite)
