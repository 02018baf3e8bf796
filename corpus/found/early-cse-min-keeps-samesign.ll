; passes: early-cse
; expect: miscompile
; why: The source returns -1 and the target poison.
; llvm: 22.1.8
; origin: seed 2026, case 68835, mutated from redundancy.ll, @same_choice_1
; lines: 10
; format: 1

define i8 @f(i8 %x, i8 %y) {
entry:
  %v0 = icmp samesign slt i8 %x, %y
  %v1 = select i1 %v0, i8 %x, i8 %y
  call void @use.i8(i8 %v1)
  %v2 = icmp sgt i8 %x, %y
  %v3 = select i1 %v2, i8 %y, i8 %x
  ret i8 %v3
}

declare void @use.i8(i8)
