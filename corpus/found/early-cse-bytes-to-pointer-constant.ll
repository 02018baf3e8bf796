; passes: early-cse
; expect: crash
; why: SIGSEGV in llvm::Constant::getAllOnesValue < llvm::Constant::getAllOnesValue < llvm::ConstantFoldCastInstruction
; llvm: 23.1.3
; lines: 5
; format: 1

define ptr @f(ptr noundef %p) {
entry:
  %v0 = bitcast b64 -1 to ptr
  ret ptr %v0
}
