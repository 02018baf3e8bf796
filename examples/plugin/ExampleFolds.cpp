// A pass plugin with two bugs, for gepard to find. README.md is its tutorial.

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// X / 2^C  -->  X >> C
//
// Wrong: a shift rounds down, and a division towards zero.
bool divisionToShift(Instruction &I) {
  Value *X;
  const APInt *Divisor;
  if (!match(&I, m_SDiv(m_Value(X), m_Power2(Divisor))) || Divisor->isNegative())
    return false;
  I.replaceAllUsesWith(IRBuilder<>(&I).CreateAShr(X, Divisor->logBase2()));
  I.eraseFromParent();
  return true;
}

// C * X  -->  X * C
//
// Loops: if X is a constant too, the result matches again.
bool constantToTheRight(Instruction &I) {
  if (!match(&I, m_Mul(m_Constant(), m_Value())))
    return false;
  cast<BinaryOperator>(I).swapOperands();
  return true;
}

struct ExampleFoldsPass : PassInfoMixin<ExampleFoldsPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    bool Changed = false;
    while (foldOnce(F))
      Changed = true;
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

  static bool foldOnce(Function &F) {
    return any_of(instructions(F), [](Instruction &I) { return divisionToShift(I) || constantToTheRight(I); });
  }
};

// The pass runs under its own name, and after each InstCombine of the default pipelines.
void registerPass(PassBuilder &PB) {
  PB.registerPipelineParsingCallback(
      [](StringRef Name, FunctionPassManager &FPM, ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "example-folds")
          FPM.addPass(ExampleFoldsPass());
        return Name == "example-folds";
      });
  PB.registerPeepholeEPCallback([](FunctionPassManager &FPM, OptimizationLevel) { FPM.addPass(ExampleFoldsPass()); });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ExampleFolds", "1", registerPass};
}
