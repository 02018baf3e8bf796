; passes: scalarizer
; expect: crash
; why: SIGSEGV in llvm::ScalarizerPass::run < llvm::PassManager::run < llvm::ModuleToFunctionPassAdaptor::run
; llvm: 23.1.3
; lines: 10
; format: 1

define <4 x i8> @f(<4 x i8> %x, i1 %c) {
entry:
  br label %bb1

bb1:
  %v0 = phi <4 x i8> [ %x, %entry ], [ %v1, %bb1 ]
  %v1 = insertelement <4 x i8> %v0, i8 0, i64 -1
  br i1 %c, label %bb1, label %bb2

bb2:
  ret <4 x i8> %v0
}
