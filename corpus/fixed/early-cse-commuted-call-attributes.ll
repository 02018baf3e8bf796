; passes: early-cse
; fails-on: 19
; clean-on: 22
; expect: miscompile
; why: The source returns 0.0 and the target poison.
; llvm: 19.1.7
; origin: seed 19, case 735146, mutated from redundancy.ll, @flags_differ_11
; lines: 9
; format: 1

define half @f(half %x) {
entry:
  %v0 = call half @llvm.minnum.f16(half nofpclass(nan inf) %x, half 0xH0000)
  call void @use.f16(half %v0)
  %v1 = call half @llvm.minnum.f16(half 0xH0000, half %x)
  ret half %v1
}

declare half @llvm.minnum.f16(half, half)

declare void @use.f16(half)
