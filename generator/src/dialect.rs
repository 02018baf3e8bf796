//! Which flags each version of LLVM accepts on each operation.

use crate::dice::Dice;
use gepard_ir::{Flags, Op, Version};

/// The flags that `op` may carry. `float_result` says whether it yields a float or a vector of floats.
pub fn allowed_flags(op: &Op, float_result: bool, version: Version) -> Flags {
    match op {
        Op::Select(_) | Op::Phi { .. } | Op::Call(_) if !float_result => Flags::empty(),
        _ => op.allowed_flags(version),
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
