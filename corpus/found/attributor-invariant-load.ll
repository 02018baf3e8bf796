; passes: attributor
; expect: miscompile
; why: The target has UB where the source has none: an invariant load of memory that changes.
; llvm: 23.1.3
; lines: 6
; format: 1

define i8 @f(ptr %p) {
entry:
  %v0 = load ptr, ptr %p, align 8
  %v1 = load i8, ptr %v0, align 1
  ret i8 %v1
}
