; passes: instcombine
; expect: crash
; why: SIGSEGV in llvm::Constant::mergeUndefsWith < llvm::InstCombinePass::run < llvm::PassManager::run
; llvm: 23.1.3
; lines: 8
; format: 1

define <2 x i32> @f(<2 x i32> %x) {
entry:
  %v0 = icmp eq <2 x i32> %x, zeroinitializer
  %v1 = mul <2 x i32> %x, %x
  %v2 = select <2 x i1> %v0, <2 x i32> bitcast (i64 ptrtoint (ptr @g to i64) to <2 x i32>), <2 x i32> %v1
  ret <2 x i32> %v2
}

@g = external global i8
