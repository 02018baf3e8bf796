//! Questions that cut across the variants of `Op`.

use super::{BlockId, Call, Flags, FloatPredicate, FuncletKind, IntPredicate, Op};
use crate::{BinaryOp, CastOp, Feature, Version};
use smallvec::{SmallVec, smallvec};

impl IntPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        partner(self, [(Eq, Ne), (Ugt, Ule), (Uge, Ult), (Sgt, Sle), (Sge, Slt)])
    }

    /// The predicate that says the same of swapped operands.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        partner(self, [(Ugt, Ult), (Uge, Ule), (Sgt, Slt), (Sge, Sle)])
    }
}

impl FloatPredicate {
    /// The predicate that says the same of swapped operands.
    pub fn swapped(self) -> Self {
        use FloatPredicate::*;
        partner(self, [(Ogt, Olt), (Oge, Ole), (Ugt, Ult), (Uge, Ule)])
    }
}

/// What `one` is paired with, or else itself.
fn partner<T: Copy + PartialEq, const N: usize>(one: T, pairs: [(T, T); N]) -> T {
    let mut both_ways = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    both_ways.find_map(|(from, to)| (from == one).then_some(to)).unwrap_or(one)
}

impl BinaryOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }
}

impl Op {
    pub fn call(&self) -> Option<&Call> {
        match self {
            Op::Call(call) | Op::Invoke { call, .. } | Op::CallBr { call, .. } => Some(call),
            _ => None,
        }
    }

    pub fn call_mut(&mut self) -> Option<&mut Call> {
        match self {
            Op::Call(call) | Op::Invoke { call, .. } | Op::CallBr { call, .. } => Some(call),
            _ => None,
        }
    }

    pub fn is_terminator(&self) -> bool {
        match self {
            Op::Ret | Op::Br(_) | Op::CondBr { .. } | Op::Switch { .. } | Op::IndirectBr(_) => true,
            Op::Invoke { .. } | Op::CallBr { .. } | Op::Resume | Op::Unreachable => true,
            Op::Funclet(funclet) => !matches!(funclet.kind, FuncletKind::CatchPad | FuncletKind::CleanupPad),
            _ => false,
        }
    }

    /// One entry for each edge, in the order in which they are printed: a switch's default comes first.
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match self {
            Op::Br(target) => smallvec![*target],
            Op::CondBr { then: first, otherwise: second } | Op::Invoke { normal: first, unwind: second, .. } => {
                smallvec![*first, *second]
            }
            Op::Switch { default: first, cases: rest } | Op::CallBr { fallthrough: first, indirect: rest, .. } => {
                std::iter::once(first).chain(rest).copied().collect()
            }
            Op::IndirectBr(targets) => targets.iter().copied().collect(),
            Op::Funclet(funclet) => funclet.targets.iter().copied().chain(funclet.unwind).collect(),
            _ => SmallVec::new(),
        }
    }

    /// The blocks that it names: its successors, in order, or a phi's incoming blocks.
    pub fn blocks_mut(&mut self) -> SmallVec<[&mut BlockId; 2]> {
        match self {
            Op::Br(target) => smallvec![target],
            Op::CondBr { then: first, otherwise: second } | Op::Invoke { normal: first, unwind: second, .. } => {
                smallvec![first, second]
            }
            Op::Switch { default: first, cases: rest } | Op::CallBr { fallthrough: first, indirect: rest, .. } => {
                std::iter::once(first).chain(rest).collect()
            }
            Op::IndirectBr(blocks) | Op::Phi { blocks, .. } => blocks.iter_mut().collect(),
            Op::Funclet(funclet) => funclet.targets.iter_mut().chain(&mut funclet.unwind).collect(),
            _ => SmallVec::new(),
        }
    }

    /// Empty for an operation that takes none.
    pub fn flags(&self) -> Flags {
        match self {
            Op::Binary(_, flags) | Op::Cast(_, flags) | Op::ICmp(_, flags) | Op::FCmp(_, flags) => *flags,
            Op::FNeg(flags) | Op::Select(flags) | Op::Phi { flags, .. } | Op::Gep { flags, .. } => *flags,
            _ => self.call().map_or(Flags::empty(), |call| call.flags),
        }
    }

    /// The flags that the opcode takes in this version. Those of `select`, `phi` and `call` need a result of floats.
    pub fn allowed_flags(&self, version: Version) -> Flags {
        use {BinaryOp::*, CastOp::*};
        let wrap = Flags::NUW | Flags::NSW;
        let with = |feature, flags| if version.has(feature) { flags } else { Flags::empty() };
        match self {
            Op::Binary(Add | Sub | Mul | Shl, _) => wrap,
            Op::Binary(UDiv | SDiv | LShr | AShr, _) => Flags::EXACT,
            Op::Binary(Or, _) => with(Feature::DisjointOr, Flags::DISJOINT),
            Op::Binary(FAdd | FSub | FMul | FDiv | FRem, _) | Op::FNeg(_) | Op::FCmp(..) => Flags::FAST,
            Op::Cast(ZExt, _) => with(Feature::NonNegativeZExt, Flags::NNEG),
            Op::Cast(UiToFp, _) => {
                with(Feature::NonNegativeUiToFp, Flags::NNEG) | with(Feature::FastMathOnIntToFloat, Flags::FAST)
            }
            Op::Cast(SiToFp, _) => with(Feature::FastMathOnIntToFloat, Flags::FAST),
            Op::Cast(Trunc, _) => with(Feature::TruncWrapFlags, wrap),
            Op::Cast(FpExt | FpTrunc, _) => with(Feature::FastMathOnFloatResize, Flags::FAST),
            Op::ICmp(..) => with(Feature::SameSign, Flags::SAMESIGN),
            Op::Gep { .. } => Flags::INBOUNDS | with(Feature::GepWrapFlags, Flags::NUSW | Flags::NUW),
            Op::Select(_) | Op::Phi { .. } | Op::Call(_) => Flags::FAST,
            _ => Flags::empty(),
        }
    }

    /// `None` for an operation that takes no flags.
    pub fn flags_mut(&mut self) -> Option<&mut Flags> {
        match self {
            Op::Binary(_, flags) | Op::Cast(_, flags) | Op::ICmp(_, flags) | Op::FCmp(_, flags) => Some(flags),
            Op::FNeg(flags) | Op::Select(flags) | Op::Phi { flags, .. } | Op::Gep { flags, .. } => Some(flags),
            _ => self.call_mut().map(|call| &mut call.flags),
        }
    }

    /// The opcode, as it is spelled.
    pub fn keyword(&self) -> &'static str {
        match self {
            Op::Binary(op, _) => op.keyword(),
            Op::FNeg(_) => "fneg",
            Op::Cast(op, _) => op.keyword(),
            Op::ICmp(..) => "icmp",
            Op::FCmp(..) => "fcmp",
            Op::Select(_) => "select",
            Op::Freeze => "freeze",
            Op::Phi { .. } => "phi",
            Op::Gep { .. } => "getelementptr",
            Op::Alloca { .. } => "alloca",
            Op::Load(_) => "load",
            Op::Store(_) => "store",
            Op::AtomicRmw { .. } => "atomicrmw",
            Op::CmpXchg { .. } => "cmpxchg",
            Op::Fence(_) => "fence",
            Op::ExtractElement => "extractelement",
            Op::InsertElement => "insertelement",
            Op::ShuffleVector(_) => "shufflevector",
            Op::ExtractValue(_) => "extractvalue",
            Op::InsertValue(_) => "insertvalue",
            Op::VaArg => "va_arg",
            Op::Call(_) => "call",
            Op::LandingPad { .. } => "landingpad",
            Op::Ret => "ret",
            Op::Br(_) | Op::CondBr { .. } => "br",
            Op::Switch { .. } => "switch",
            Op::IndirectBr(_) => "indirectbr",
            Op::Invoke { .. } => "invoke",
            Op::CallBr { .. } => "callbr",
            Op::Resume => "resume",
            Op::Unreachable => "unreachable",
            Op::Funclet(funclet) => funclet.kind.keyword(),
        }
    }
}
