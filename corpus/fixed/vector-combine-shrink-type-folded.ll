; passes: vector-combine
; expect: crash
; why: SIGSEGV in llvm::MetadataTracking::track < llvm::Instruction::copyMetadata < llvm::VectorCombinePass::run
; llvm: 22.1.8
; clean-on: 23
; origin: seed 2026, case 152117, mutated from profile scalar
; lines: 6
; format: 1

define <2 x i8> @f() {
entry:
  %v0 = zext <2 x i1> splat (i1 true) to <2 x i8>
  %v1 = lshr <2 x i8> %v0, zeroinitializer
  ret <2 x i8> %v1
}
