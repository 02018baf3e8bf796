; passes: instcombine
; expect: miscompile
; why: The source returns false and the target true.
; llvm: 23.1.3
; origin: seed 17023, case 79632, profile gep
; lines: 7
; format: 1

target datalayout = "e-p:32:32:32:16-n8:16:32"

define i1 @f(ptr %p) {
entry:
  %v0 = ptrtoint ptr %p to i32
  %v1 = icmp uge i32 1, %v0
  ret i1 %v1
}
