; passes: early-cse
; expect: miscompile
; why: The source returns true and the target false.
; llvm: 23.1.3
; lines: 6
; format: 1

define i1 @f(double %x) denormal_fpenv(positivezero) {
entry:
  %v0 = fmul double %x, %x
  %v1 = fcmp oeq double %v0, -4.940656e-324
  ret i1 %v1
}
