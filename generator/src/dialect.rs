//! Which flags each version of LLVM accepts on each operation.

use crate::dice::Dice;
use gepard_ir::{BinaryOp, CastOp, Flags, Op, Version};

/// The flags that `op` may carry. `float_result` says whether it yields a float or a vector of floats.
pub fn allowed_flags(op: &Op, float_result: bool, version: Version) -> Flags {
    use BinaryOp::*;
    let wrap = Flags::NUW | Flags::NSW;
    let since = |first: u32, flags: Flags| if version.0 >= first { flags } else { Flags::empty() };
    match op {
        Op::Binary(Add | Sub | Mul | Shl, _) => wrap,
        Op::Binary(UDiv | SDiv | LShr | AShr, _) => Flags::EXACT,
        Op::Binary(Or, _) => since(18, Flags::DISJOINT),
        Op::Binary(FAdd | FSub | FMul | FDiv | FRem, _) | Op::FNeg(_) | Op::FCmp(..) => Flags::FAST,
        Op::Cast(CastOp::ZExt, _) => since(18, Flags::NNEG),
        Op::Cast(CastOp::UiToFp, _) => since(19, Flags::NNEG),
        Op::Cast(CastOp::Trunc, _) => since(19, wrap),
        Op::Cast(CastOp::FpExt | CastOp::FpTrunc, _) => since(20, Flags::FAST),
        Op::ICmp(..) => since(20, Flags::SAMESIGN),
        Op::Gep { .. } => Flags::INBOUNDS | since(19, Flags::NUSW | Flags::NUW),
        Op::Select(_) | Op::Phi { .. } | Op::Call(_) if float_result => Flags::FAST,
        _ => Flags::empty(),
    }
}

/// The fast-math flags that license inexact results. A validator can say little about them.
pub const INEXACT: Flags = Flags::ARCP.union(Flags::CONTRACT).union(Flags::AFN).union(Flags::REASSOC);

/// Each of `allowed` with the given chance.
pub fn some_flags(dice: &Dice, allowed: Flags, percent: u32) -> Flags {
    normalized(allowed.iter().filter(|_| dice.chance(percent)).collect())
}

/// `inbounds` implies `nusw`, which is then left out.
pub fn normalized(flags: Flags) -> Flags {
    if flags.contains(Flags::INBOUNDS) { flags - Flags::NUSW } else { flags }
}
