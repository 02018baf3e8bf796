; passes: instsimplify
; expect: miscompile
; why: The source returns 0 and the target poison.
; llvm: 23.1.3
; origin: seed 17023, case 318494, mutated from select.ll, @equal_13
; lines: 8
; format: 1

define i8 @f(i8 %x) {
entry:
  %v0 = icmp eq i8 %x, 0
  %v1 = call range(i8 8, -16) i8 @llvm.abs.i8(i8 %x, i1 false)
  %v2 = select i1 %v0, i8 0, i8 %v1
  ret i8 %v2
}

declare i8 @llvm.abs.i8(i8, i1)
