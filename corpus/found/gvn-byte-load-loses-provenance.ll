; passes: gvn
; expect: miscompile
; why: The source returns 0 and the target 0.
; llvm: 23.1.3
; lines: 6
; format: 1

define b8 @f(ptr %p) {
entry:
  %v0 = load volatile i8, ptr %p, align 1
  %v1 = load b8, ptr %p, align 1
  ret b8 %v1
}
