; passes: instcombine
; expect: crash
; why: invalid IR: Invalid bitcast
; llvm: 23.1.3
; lines: 7
; format: 1

define ptr @f(i8 %x, ptr %p) {
entry:
  store i8 %x, ptr %p, align 1
  %v0 = load b8, ptr %p, align 1
  %v1 = bitcast b8 %v0 to ptr
  ret ptr %v1
}
