; passes: early-cse
; expect: miscompile
; why: The source returns <undef, undef> and the target <false, poison>.
; llvm: 22.1.8
; origin: seed 2026, case 606141, mutated from addresses.ll, @masked_3
; lines: 7
; format: 1

define <2 x i1> @f(<2 x i1> %x) {
entry:
  %v0 = xor <2 x i1> zeroinitializer, undef
  %v1 = select <2 x i1> %x, <2 x i1> <i1 true, i1 undef>, <2 x i1> zeroinitializer
  %v2 = ashr <2 x i1> %v0, %v1
  ret <2 x i1> %v2
}
