; passes: instcombine
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source has @use.f16(0.0) where the target has @use.f16(-0.0). The runs first part at %v1, which is 0.0 in the source and -0.0 in the target.
; llvm: 19.1.7
; origin: seed 19, case 688447, mutated from floats.ll, @classes_17
; lines: 15
; format: 1

define i1 @f(i1 %c) {
entry:
  br label %bb1

bb1:
  %v0 = phi half [ 0xH8000, %entry ], [ %v1, %bb1 ]
  %v1 = call nsz half @llvm.fabs.f16(half %v0)
  br i1 %c, label %bb1, label %bb2

bb2:
  call void @use.f16(half %v1)
  %v2 = bitcast half %v1 to i16
  %v3 = icmp slt i16 %v2, 0
  ret i1 %v3
}

declare half @llvm.fabs.f16(half)

declare void @use.f16(half)
