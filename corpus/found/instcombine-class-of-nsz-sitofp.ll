; passes: instcombine
; expect: miscompile
; why: The source returns true and the target false.
; llvm: 23.1.3
; origin: seed 17023, case 441714, profile scalar
; lines: 7
; format: 1

declare i1 @llvm.is.fpclass.f64(double, i32)

define i1 @f(i8 %x) {
entry:
  %v0 = sitofp nsz i8 %x to double
  %v1 = call i1 @llvm.is.fpclass.f64(double %v0, i32 120)
  ret i1 %v1
}
