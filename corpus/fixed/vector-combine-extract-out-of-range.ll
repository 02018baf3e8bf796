; passes: vector-combine
; expect: crash
; why: SIGSEGV in llvm::VectorCombinePass::run < llvm::PassManager::run < llvm::ModuleToFunctionPassAdaptor::run
; llvm: 22.1.8
; clean-on: 23
; origin: seed 2026, case 6430, mutated from profile scalar
; lines: 7
; format: 1

define i8 @f(<2 x i8> %x) {
entry:
  %v0 = extractelement <2 x i8> %x, i64 0
  %v1 = extractelement <2 x i8> %x, i64 -1
  %v2 = sub i8 %v1, %v0
  ret i8 %v2
}
