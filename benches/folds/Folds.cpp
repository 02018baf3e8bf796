// Folds that are right on their tests in folds.ll, and wrong in a way that a fold of LLVM once was.
// Each is a pass of its own name. The pass NAME-repaired has the check that it lacks.

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// Returns what replaces I, or I itself if that has changed.
using Fold = Value *(Instruction &I, IRBuilder<> &B, bool Repaired);

// sum-of-constants: keeps nsw though the constants' own sum overflows.
Value *sumOfConstants(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *X;
  const APInt *C1, *C2;
  if (!match(&I, m_NSWAdd(m_NSWAdd(m_Value(X), m_APInt(C1)), m_APInt(C2))))
    return nullptr;
  bool Overflows;
  APInt Sum = C1->sadd_ov(*C2, Overflows);
  return B.CreateAdd(X, ConstantInt::get(I.getType(), Sum), "", false, !(Repaired && Overflows));
}

// product-to-shift: keeps nsw for the sign bit.
Value *productToShift(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *X;
  const APInt *C;
  if (!match(&I, m_Mul(m_Value(X), m_Power2(C))))
    return nullptr;
  bool NSW = I.hasNoSignedWrap() && !(Repaired && C->isNegative());
  return B.CreateShl(X, C->logBase2(), "", I.hasNoUnsignedWrap(), NSW);
}

// remainder-to-mask: looks at 64 bits of the divisor.
Value *remainderToMask(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *X;
  const APInt *C;
  if (!match(&I, m_URem(m_Value(X), m_APInt(C))) || !isPowerOf2_64(*C->getRawData()) || (Repaired && !C->isPowerOf2()))
    return nullptr;
  return B.CreateAnd(X, *C - 1);
}

// two-shifts: the amounts may add up to exactly the width.
Value *twoShifts(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *X;
  const APInt *C1, *C2;
  if (!match(&I, m_Shl(m_Shl(m_Value(X), m_APInt(C1)), m_APInt(C2))))
    return nullptr;
  uint64_t Width = C1->getBitWidth(), Sum = C1->getLimitedValue(1024) + C2->getLimitedValue(1024);
  return Sum + Repaired > Width ? nullptr : B.CreateShl(X, Sum);
}

// common-condition: turns a select into an `or`, which lets poison through.
Value *commonCondition(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *X, *Y;
  if (!match(&I, m_LogicalOr(m_Value(X), m_And(m_Not(m_Deferred(X)), m_Value(Y)))))
    return nullptr;
  return Repaired ? B.CreateLogicalOr(X, Y) : B.CreateOr(X, Y);
}

// doubling: shifts an i1 by its width.
Value *doubling(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *X;
  if (!match(&I, m_Add(m_Value(X), m_Deferred(X))) || (Repaired && I.getType()->isIntOrIntVectorTy(1)))
    return nullptr;
  return B.CreateShl(X, 1);
}

// select-to-minimum: reuses a constant that has poison lanes.
Value *selectToMinimum(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *X;
  const APInt *C1, *C2;
  if (!match(&I, m_Select(m_SpecificICmp(ICmpInst::ICMP_ULT, m_Value(X), m_APInt(C1)), m_Deferred(X),
                          m_APIntAllowPoison(C2))) ||
      *C1 != *C2)
    return nullptr;
  return B.CreateBinaryIntrinsic(Intrinsic::umin, X, Repaired ? ConstantInt::get(I.getType(), *C1) : I.getOperand(2));
}

// narrow-comparison: keeps a signed predicate.
Value *narrowComparison(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *X, *Y;
  CmpPredicate Pred;
  if (!match(&I, m_ICmp(Pred, m_ZExt(m_Value(X)), m_ZExt(m_Value(Y)))) || X->getType() != Y->getType())
    return nullptr;
  return B.CreateICmp(Repaired ? ICmpInst::getUnsignedPredicate(Pred) : ICmpInst::Predicate(Pred), X, Y);
}

// cancelled-summand: takes a difference to commute.
Value *cancelledSummand(Instruction &I, IRBuilder<> &, bool Repaired) {
  Value *X, *Y;
  if (!match(&I, m_c_BinOp(Instruction::Sub, m_Add(m_Value(X), m_Value(Y)), m_Deferred(Y))))
    return nullptr;
  return Repaired && I.getOperand(1) != Y ? nullptr : X;
}

// inverted-comparison: changes a comparison that has other users.
Value *invertedComparison(Instruction &I, IRBuilder<> &, bool Repaired) {
  Value *X;
  if (!match(&I, m_Not(m_Value(X))) || !isa<ICmpInst>(X) || (Repaired && !X->hasOneUse()))
    return nullptr;
  cast<ICmpInst>(X)->setPredicate(cast<ICmpInst>(X)->getInversePredicate());
  return X;
}

// added-zero: takes either zero for the identity.
Value *addedZero(Instruction &I, IRBuilder<> &, bool Repaired) {
  Value *X;
  if (!match(&I, m_FAdd(m_Value(X), m_AnyZeroFP())) || (Repaired && !match(I.getOperand(1), m_NegZeroFP())))
    return nullptr;
  return X;
}

// merged-offsets: adds the offsets in an int.
Value *mergedOffsets(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *P;
  const APInt *C1, *C2;
  if (!match(&I, m_PtrAdd(m_PtrAdd(m_Value(P), m_APInt(C1)), m_APInt(C2))) || I.getType()->isVectorTy())
    return nullptr;
  APInt Sum = C1->sextOrTrunc(64) + C2->sextOrTrunc(64);
  return B.CreatePtrAdd(P, B.getInt(Repaired ? Sum : Sum.trunc(32).sext(64)));
}

// forwarded-store: looks past a store through another pointer.
Value *forwardedStore(Instruction &I, IRBuilder<> &, bool Repaired) {
  auto *Load = dyn_cast<LoadInst>(&I);
  for (Instruction *Before = I.getPrevNode(); Load && Load->isSimple() && Before; Before = Before->getPrevNode()) {
    auto *Store = dyn_cast<StoreInst>(Before);
    if (Store && Store->getPointerOperand() == Load->getPointerOperand())
      return Store->isSimple() && Store->getValueOperand()->getType() == I.getType() ? Store->getValueOperand() : nullptr;
    if (Before->mayWriteToMemory() && (Repaired || !Store))
      break;
  }
  return nullptr;
}

// repeated-load: removes a volatile one.
Value *repeatedLoad(Instruction &I, IRBuilder<> &, bool Repaired) {
  auto *Second = dyn_cast<LoadInst>(&I), *First = dyn_cast_or_null<LoadInst>(I.getPrevNode());
  if (!Second || !First || !First->isIdenticalTo(Second) || First->hasMetadataOtherThanDebugLoc() || First->isAtomic())
    return nullptr;
  return Repaired && Second->isVolatile() ? nullptr : First;
}

// divided-product: takes nsw for nuw.
Value *dividedProduct(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *X;
  const APInt *C1, *C2;
  if (!match(&I, m_UDiv(m_Mul(m_Value(X), m_APInt(C1)), m_APInt(C2))) || C2->isZero() || !C1->urem(*C2).isZero())
    return nullptr;
  auto *Product = cast<OverflowingBinaryOperator>(I.getOperand(0));
  if (!Product->hasNoUnsignedWrap() && (Repaired || !Product->hasNoSignedWrap()))
    return nullptr;
  return B.CreateMul(X, ConstantInt::get(I.getType(), C1->udiv(*C2)));
}

// range-check: is wrong only if the bounds are equal.
Value *rangeCheck(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *X;
  const APInt *Low, *High;
  if (!match(&I, m_And(m_SpecificICmp(ICmpInst::ICMP_UGT, m_Value(X), m_APInt(Low)),
                       m_SpecificICmp(ICmpInst::ICMP_ULT, m_Deferred(X), m_APInt(High)))) ||
      Low->ugt(*High) || (Repaired && *Low == *High))
    return nullptr;
  Value *Offset = B.CreateSub(X, ConstantInt::get(X->getType(), *Low + 1));
  return B.CreateICmpULT(Offset, ConstantInt::get(X->getType(), *High - *Low - 1));
}

// shifts-to-mask: makes the mask in an unsigned int.
Value *shiftsToMask(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *X;
  const APInt *C1, *C2;
  if (!match(&I, m_LShr(m_Shl(m_Value(X), m_APInt(C1)), m_APInt(C2))) || *C1 != *C2 || C1->uge(C1->getBitWidth()))
    return nullptr;
  APInt Mask = APInt::getAllOnes(C1->getBitWidth()).lshr(*C1);
  return B.CreateAnd(X, Repaired ? Mask : Mask.zextOrTrunc(32).zextOrTrunc(C1->getBitWidth()));
}

// guarded-count: leaves a count that is poison for zero.
Value *guardedCount(Instruction &I, IRBuilder<> &B, bool Repaired) {
  Value *X, *IsZeroPoison;
  if (!match(&I, m_Select(m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(X), m_Zero()),
                          m_SpecificInt(I.getType()->getScalarSizeInBits()),
                          m_Intrinsic<Intrinsic::cttz>(m_Deferred(X), m_Value(IsZeroPoison)))))
    return nullptr;
  return B.CreateBinaryIntrinsic(Intrinsic::cttz, X, Repaired ? B.getFalse() : IsZeroPoison);
}

// masked-extension: crashes on a vector.
Value *maskedExtension(Instruction &I, IRBuilder<> &, bool Repaired) {
  Value *X;
  const APInt *Mask;
  if (!match(&I, m_And(m_ZExt(m_Value(X)), m_APInt(Mask))))
    return nullptr;
  auto *volatile Narrow = dyn_cast<IntegerType>(Repaired ? X->getType()->getScalarType() : X->getType());
  return Mask->countr_one() >= Narrow->getBitWidth() ? I.getOperand(0) : nullptr;
}

// constant-to-the-right: loops if the other operand is a constant expression.
Value *constantToTheRight(Instruction &I, IRBuilder<> &, bool Repaired) {
  Value *X;
  if (!match(&I, m_Xor(m_Constant(), m_Value(X))) || match(X, m_ImmConstant()) || (Repaired && isa<Constant>(X)))
    return nullptr;
  if (isa<Constant>(X) && match(I.getOperand(0), m_ImmConstant()))
    return nullptr;
  cast<BinaryOperator>(I).swapOperands();
  return &I;
}

// The passes.
const std::pair<StringRef, Fold *> Folds[] = {
    {"sum-of-constants", sumOfConstants},
    {"product-to-shift", productToShift},
    {"remainder-to-mask", remainderToMask},
    {"two-shifts", twoShifts},
    {"common-condition", commonCondition},
    {"doubling", doubling},
    {"select-to-minimum", selectToMinimum},
    {"narrow-comparison", narrowComparison},
    {"cancelled-summand", cancelledSummand},
    {"inverted-comparison", invertedComparison},
    {"added-zero", addedZero},
    {"merged-offsets", mergedOffsets},
    {"forwarded-store", forwardedStore},
    {"repeated-load", repeatedLoad},
    {"divided-product", dividedProduct},
    {"range-check", rangeCheck},
    {"shifts-to-mask", shiftsToMask},
    {"guarded-count", guardedCount},
    {"masked-extension", maskedExtension},
    {"constant-to-the-right", constantToTheRight},
};

struct FoldPass : PassInfoMixin<FoldPass> {
  Fold *Apply;
  bool Repaired;

  // Code that cannot run may use its own result, so it is left alone.
  bool foldOnce(Function &F) {
    for (BasicBlock *Block : depth_first(&F))
      for (Instruction &I : *Block) {
        IRBuilder<> B(&I);
        Value *New = Apply(I, B, Repaired);
        if (New && New != &I) {
          I.replaceAllUsesWith(New);
          I.eraseFromParent();
        }
        if (New)
          return true;
      }
    return false;
  }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    bool Changed = false;
    while (foldOnce(F))
      Changed = true;
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

void registerPasses(PassBuilder &PB) {
  PB.registerPipelineParsingCallback([](StringRef Name, FunctionPassManager &FPM, ArrayRef<PassBuilder::PipelineElement>) {
    bool Repaired = Name.consume_back("-repaired");
    for (auto [Known, Apply] : Folds)
      if (Name == Known) {
        FPM.addPass(FoldPass{{}, Apply, Repaired});
        return true;
      }
    return false;
  });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() { return {LLVM_PLUGIN_API_VERSION, "Folds", "1", registerPasses}; }
