; passes: newgvn
; expect: miscompile
; why: The source returns 255 and the target -1.
; llvm: 23.1.3
; origin: seed 17023, case 103490, mutated from redundancy.ll, @flags_differ_6
; lines: 9
; format: 1

define i16 @f(i16 %x) {
entry:
  %v0 = trunc nuw i16 %x to i8
  call void @use.i8(i8 %v0)
  %v1 = trunc i16 %x to i8
  %v2 = zext i8 %v1 to i16
  ret i16 %v2
}

declare void @use.i8(i8)
