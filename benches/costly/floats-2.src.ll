; passes: instcombine
target datalayout = "E-i64:64-n32:64"

declare half @llvm.fabs.f16(half)

declare half @llvm.roundeven.f16(half)

define half @f(half noundef %a0) {
entry:
  %v0 = call half @llvm.fabs.f16(half %a0)
  %v1 = fcmp ule half %v0, 0xH8000
  br i1 %v1, label %b1, label %b2

b1:
  %v2 = call half @llvm.roundeven.f16(half %a0)
  %v3 = call half @llvm.roundeven.f16(half %v2)
  %v4 = fmul half %v3, %v2
  br label %b3

b2:
  %v5 = call half @llvm.roundeven.f16(half %a0)
  %v6 = call half @llvm.roundeven.f16(half %v5)
  %v7 = fmul half %v6, %v5
  br label %b3

b3:
  %v8 = phi half [ %v4, %b1 ], [ %v7, %b2 ]
  %v9 = fdiv half %v8, %v8
  ret half %v9
}
; Written by gepard (640b7584)
