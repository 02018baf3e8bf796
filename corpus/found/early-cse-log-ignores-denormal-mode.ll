; passes: early-cse
; expect: miscompile
; why: The source returns -inf and the target NaN (0x7ff8000000000000).
; llvm: 23.1.3
; lines: 6
; format: 1

define double @f() denormal_fpenv(positivezero) {
entry:
  %v0 = call double @llvm.log2.f64(double -2.529616e-321)
  ret double %v0
}

declare double @llvm.log2.f64(double)
