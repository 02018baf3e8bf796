; passes: instsimplify
; expect: miscompile
; why: The source returns false and the target true. No other choice of the source matches either.
; llvm: 22.1.8
; origin: seed 2026, case 751596, mutated from vectors.ll, @reductions_4
; lines: 9
; format: 1

define i1 @f(i1 %c, half %x) {
entry:
  %v0 = call half @llvm.maxnum.f16(half %x, half 0xH0000)
  call void @use.f16(half %v0)
  %v1 = fcmp oge half %v0, 0xH0000
  ret i1 %v1
}

declare half @llvm.maxnum.f16(half, half)

declare void @use.f16(half)
