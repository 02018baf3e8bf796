; passes: aggressive-instcombine
; expect: crash
; why: SIGSEGV in llvm::TruncInstCombine::ReduceExpressionGraph < llvm::TruncInstCombine::run < llvm::AggressiveInstCombinePass::run
; llvm: 22.1.8
; origin: seed 2026, case 4887, mutated from casts.ll, @pairs_4, after 1 runs
; lines: 11
; format: 1

define i8 @f() {
entry:
  br label %bb2

bb1:
  %v0 = add i16 0, %v0
  br label %bb2

bb2:
  %v1 = phi i16 [ 0, %entry ], [ %v0, %bb1 ]
  %v2 = trunc i16 %v1 to i8
  ret i8 %v2
}
