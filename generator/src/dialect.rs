//! Which flags each version of LLVM accepts on each operation.

use crate::dice::Dice;
use gepard_ir::{Flags, Inst, Module, Op, Type, Version};

/// Whether `op` may carry flags only if it yields a float or a vector of floats.
pub fn has_flags_only_on_floats(op: &Op) -> bool {
    matches!(op, Op::Select(_) | Op::Phi { .. } | Op::Call(_))
}

/// The flags that `inst` may carry, except the inexact ones.
pub fn exact_flags(module: &Module, inst: &Inst, version: Version) -> Flags {
    let is_float = matches!(module.types[module.types.scalar(inst.ty)], Type::Float(_));
    if has_flags_only_on_floats(&inst.op) && !is_float {
        return Flags::empty();
    }
    inst.op.allowed_flags(version) - INEXACT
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
