; passes: early-cse
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use.f32(float)

define float @f(ptr nonnull dereferenceable(8) %a0, float noundef %a1) {
entry:
  %v0 = getelementptr inbounds i8, ptr %a0, i64 8
  %v1 = load float, ptr %v0, align 4
  %v2 = load float, ptr %v0, align 4
  %v3 = load float, ptr %v0, align 4
  %v4 = fneg nnan ninf nsz float %v1
  %v5 = fcmp nsz ord float %a1, %v4
  br i1 %v5, label %b1, label %b2

b1:
  ret float %a1

b2:
  %v6 = load float, ptr %v0, align 4
  call void @use.f32(float %v6)
  %v7 = fneg nnan ninf nsz float %v4
  call void @use.f32(float %v7)
  %v8 = getelementptr inbounds nuw { i8, { i16, i32 } }, ptr %v0, i64 1
  %v9 = load float, ptr %v8, align 1
  %v10 = fmul ninf float %v3, %v9
  %v11 = fdiv float %v2, %v10
  %v12 = fadd nnan ninf nsz float %v1, %v11
  ret float %v12
}
; Written by gepard (acc9e1a5)
