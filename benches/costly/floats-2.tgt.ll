target datalayout = "E-i64:64-n32:64"

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare half @llvm.fabs.f16(half) #0

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare half @llvm.roundeven.f16(half) #0

define half @f(half noundef %a0) {
entry:
  %v1 = fcmp ueq half %a0, 0xH0000
  br i1 %v1, label %b1, label %b2

b1:                                               ; preds = %entry
  %v2 = call half @llvm.roundeven.f16(half %a0)
  %v4 = fmul half %v2, %v2
  br label %b3

b2:                                               ; preds = %entry
  %v5 = call half @llvm.roundeven.f16(half %a0)
  %v7 = fmul half %v5, %v5
  br label %b3

b3:                                               ; preds = %b2, %b1
  %v8 = phi half [ %v4, %b1 ], [ %v7, %b2 ]
  %v9 = fdiv half %v8, %v8
  ret half %v9
}

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; Written by gepard (7d86ae3d)
