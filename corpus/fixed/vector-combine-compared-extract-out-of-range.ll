; passes: vector-combine
; expect: crash
; why: SIGSEGV in llvm::hashing::detail::hash_combine_range_impl < llvm::VectorCombinePass::run < llvm::PassManager::run
; llvm: 22.1.8
; clean-on: 23
; origin: seed 2026, case 5931, mutated from vectors.ll, @scalar_work_3
; lines: 9
; format: 1

define i1 @f(<4 x i8> %x) {
entry:
  %v0 = extractelement <4 x i8> %x, i64 -1
  %v1 = icmp sgt i8 %v0, 0
  %v2 = extractelement <4 x i8> %x, i64 0
  %v3 = icmp sgt i8 %v2, 0
  %v4 = and i1 %v1, %v3
  ret i1 %v4
}
