//! Near copies of instructions. Passes merge what is equal, factor what is similar, and must keep only the flags
//! and metadata that both have.

use super::operators::is_division;
use super::{comparisons, geps, operators};
use crate::Profile;
use crate::builder::core::{MIN_MAX, Ty, Val, instruction};
use crate::builder::{Builder, constants, operands};
use crate::features::Trait;
use gepard_ir::{Flags, Inst, InstId, Intrinsic, Op, Value};
use std::collections::HashMap;

fn is_copyable(b: &Builder, value: Val) -> bool {
    b.definition(value).is_some_and(|inst| match inst.op {
        Op::Phi { .. } | Op::Alloca { .. } | Op::Invoke { .. } | Op::LandingPad { .. } => false,
        Op::Call(_) => value.ty.is_number(),
        _ => true,
    })
}

pub fn copyable(b: &Builder, ty: Ty) -> impl Iterator<Item = Val> + Clone {
    b.pool.values.iter().copied().filter(move |&value| value.ty == ty && is_copyable(b, value))
}

/// A copy of an earlier instruction, joined with a new value so that `size` is used.
pub fn of_earlier(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let Some(original) = b.dice.any(copyable(b, ty)) else { return b.value(ty, size) };
    let copy = copy(b, original, 35);
    if size < 2 || !ty.is_number() {
        return copy;
    }
    let other = b.value(ty, size - 1);
    operators::combine(b, copy, other)
}

/// A near copy of `original` if it is an instruction; otherwise a new value.
pub fn sibling(b: &mut Builder, original: Val, size: u32) -> Val {
    if is_copyable(b, original) { copy(b, original, 90) } else { b.value(original.ty, size) }
}

pub fn siblings(b: &mut Builder, ty: Ty, size: u32) -> Val {
    let first = b.value(ty, size.saturating_sub(1).max(1));
    let second = sibling(b, first, 0);
    if ty.is_int() && b.dice.chance(15) {
        let intrinsic = b.dice.pick(MIN_MAX);
        return b.intrinsic(intrinsic, ty, &[first, second]);
    }
    operators::combine(b, first, second)
}

fn copy(b: &mut Builder, original: Val, change_percent: u32) -> Val {
    let Some(mut inst) = b.definition(original).cloned() else { return original };
    vary(b, &mut inst, change_percent);
    b.append(inst, original.ty)
}

/// Perhaps changes the flags or metadata of `inst`, and with the given chance an operand or its predicate.
fn vary(b: &mut Builder, inst: &mut Inst, change_percent: u32) {
    let ty = b.describe(inst.ty);
    // The address of an access has to stay inside its object.
    let accessed = matches!(inst.op, Op::Gep { .. }) && b.features.profile != Profile::Gep;
    if b.dice.chance(50) {
        inst.metadata.clear();
        match inst.op.flags_mut() {
            Some(flags) if accessed => *flags = Flags::empty(),
            _ => b.redraw_flags(&mut inst.op, ty),
        }
    }
    if accessed || !b.dice.chance(change_percent) {
        return;
    }
    let position = match &mut inst.op {
        Op::Binary(op, _) if is_division(*op) => 0,
        Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) if b.dice.chance(20) => return inst.operands.swap(0, 1),
        Op::ICmp(predicate, _) if b.dice.chance(30) => return *predicate = comparisons::predicate(b),
        Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) | Op::InsertElement | Op::InsertValue(_) => b.dice.below(2),
        Op::Select(_) => b.dice.below(3),
        Op::Gep { .. } => b.dice.pick(&[1, 1, 0]),
        Op::Call(_) if inst.operands.len() > 1 && ty.is_number() && b.typed(inst.operands[1]).ty.is_number() => 1,
        Op::Load(_) | Op::Call(_) | Op::Fence(_) => return,
        Op::AtomicRmw { .. } | Op::CmpXchg { .. } => 1,
        _ => 0,
    } as usize;
    let old = b.typed(inst.operands[position]);
    let new = match (&inst.op, old.value) {
        (&Op::Binary(op, _), Value::Const(_)) if position == 1 => operators::right_constant(b, op, old.ty),
        (_, Value::Const(_)) => constants::any(b, old.ty),
        _ => Some(operands::variable(b, old.ty))
            .filter(|&new| new != old)
            .unwrap_or_else(|| operands::variable(b, old.ty)),
    };
    inst.operands[position] = new.value;
}

/// Repeats straight-line code here, slightly varied. Returns what stands for `result` in the copy.
pub fn replay(b: &mut Builder, code: &[InstId], result: Option<Val>) -> Option<Val> {
    let mut copies = HashMap::new();
    let change_percent = if b.features.has(Trait::FewInputs) { 60 } else { 100 } / code.len().max(1) as u32;
    for &id in code {
        let mut inst = b.function.insts[id].clone();
        for operand in &mut inst.operands {
            *operand = *copies.get(operand).unwrap_or(operand);
        }
        vary(b, &mut inst, change_percent);
        let ty = b.describe(inst.ty);
        copies.insert(Value::Inst(id), b.append(inst, ty).value);
    }
    result.map(|result| Val { value: *copies.get(&result.value).unwrap_or(&result.value), ..result })
}

/// An operand of `value` that has its type, or else any leaf.
pub fn operand_of(b: &mut Builder, value: Val) -> Val {
    // The operands of a phi do not dominate it, and a call's first is the callee.
    let inst = instruction(value.value).map(|id| &b.function.insts[id]).filter(|_| is_copyable(b, value));
    let operands = inst.map_or(&[][..], |inst| &inst.operands[usize::from(inst.op.call().is_some())..]);
    let alike = operands.iter().map(|&operand| b.typed(operand)).filter(|operand| operand.ty == value.ty);
    b.dice.any(alike).unwrap_or_else(|| operands::leaf(b, value.ty))
}

/// One operation on `operand`, of the same type.
pub fn value_from(b: &mut Builder, operand: Val) -> Val {
    let ty = operand.ty;
    match b.dice.below(6) {
        _ if ty == Ty::PTR => geps::step(b, operand, 0),
        _ if !ty.is_number() => operand,
        0 if ty.is_int() => {
            let flag = b.int(Ty::BOOL, b.dice.below(2).into());
            b.intrinsic(b.dice.pick(&[Intrinsic::Abs, Intrinsic::Ctlz, Intrinsic::Cttz]), ty, &[operand, flag])
        }
        1..=3 if ty.is_int() => operators::apply_constant(b, operators::int_operator(b), operand),
        _ => {
            let other = operands::value_or_constant(b, ty, 0);
            operators::combine(b, operand, other)
        }
    }
}
