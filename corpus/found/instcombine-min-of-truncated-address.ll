; passes: instcombine
; expect: miscompile
; why: The source returns 128 and the target -128.
; llvm: 23.1.3
; origin: seed 30127, case 273828, mutated from min-max.ll, @from_select_6
; lines: 8
; format: 1

define i16 @f(i8 %x) {
entry:
  %v0 = icmp slt i8 %x, ptrtoint (ptr @g to i8)
  %v1 = sext i8 %x to i16
  %v2 = select i1 %v0, i16 %v1, i16 ptrtoint (ptr @g to i16)
  ret i16 %v2
}

@g = external global i8
