//! Which flags and attributes each version of LLVM accepts.

use crate::dice::Dice;
use gepard_ir::{Attribute, AttributeKind, Feature, Flags, Inst, Module, Op, Type, Version};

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

/// Drops the attributes that `version` cannot spell. Each of them only promises something, so no run becomes undefined.
pub fn drop_newer_attributes(module: &mut Module, version: Version) {
    let is_spellable = |attribute: &Attribute| match attribute {
        Attribute::Memory(effects) => effects.errno == effects.other || version.has(Feature::ErrnoMemory),
        Attribute::Captures { other, ret } => (*other | *ret).is_empty() || AttributeKind::Captures.exists_in(version),
        _ => attribute.kind().is_none_or(|kind| kind.exists_in(version)),
    };
    for function in module.globals.values_mut().filter_map(|global| global.function_mut()) {
        let calls = function.insts.values_mut().filter_map(|inst| inst.op.call_mut());
        let of_calls = calls.flat_map(|call| [&mut call.attributes, &mut call.ret].into_iter().chain(&mut call.args));
        let of_params = function.params.iter_mut().map(|param| &mut param.attributes);
        for list in of_calls.chain(of_params).chain([&mut function.attributes, &mut function.ret_attributes]) {
            list.0.retain(is_spellable);
        }
    }
}
