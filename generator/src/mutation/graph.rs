//! Mutations of which instruction uses which, and of the order in which they run.

use super::find::{Use, is_variable};
use super::{edit, find};
use crate::builder::core::{MIN_MAX, NO_FLAGS, PureIntrinsic, Ty, Val};
use crate::builder::operands::{comparisons, operators, variants};
use crate::builder::values::{conditions, idioms};
use crate::builder::{Builder, blocks, constants, operands, types, unknown};
use gepard_ir::{BinaryOp, CastOp, Inst, Intrinsic, Op, Value};

/// Many folds apply only to a value with one use, and do something else to the others.
pub fn add_use(b: &mut Builder) -> Option<()> {
    let at = find::some_use(b, |at| matches!(at.old.value, Value::Inst(_)))?;
    edit::rebuild_use(b, at, |b| {
        unknown::call(b, "use", Ty::VOID, &[at.old]);
        Some(at.old)
    })
}

pub fn replace_operand(b: &mut Builder) -> Option<()> {
    let at = find::some_use(b, |_| true)?;
    let ty = at.old.ty;
    edit::rebuild_use(b, at, |b| {
        Some(match b.dice.below(20) {
            0 => Val { value: Value::Const(constants::undefined(b, ty)), ty },
            1..=5 if ty.is_number() => constants::any(b, ty),
            _ => operands::variable(b, ty),
        })
    })
}

/// Puts one or two operations between a value and its user.
pub fn wrap_operand(b: &mut Builder) -> Option<()> {
    let at = find::some_use(b, is_variable)?;
    let old = at.old;
    let ty = at.old.ty;
    edit::rebuild_use(b, at, |b| {
        Some(match b.dice.below(14) {
            0 => b.emit(Op::Freeze, ty, &[old]),
            1 | 2 => {
                let condition =
                    if b.dice.chance(60) { comparisons::test_of(b, old) } else { operands::variable(b, Ty::BOOL) };
                let other = operands::value_or_constant(b, ty, 0);
                let (then, otherwise) = b.dice.swap(50, old, other);
                b.select(condition, then, otherwise)
            }
            3 => {
                let condition = operands::variable(b, Ty::BOOL);
                let other = operands::value_or_constant(b, ty, 0);
                blocks::choose(b, condition, |_| old, |_| other)
            }
            4..=6 if ty.is_int() => operators::some_negation(b, old, 60),
            4 | 5 if ty.is_float() => b.flagged(Op::FNeg(NO_FLAGS), ty, &[old]),
            6 | 7 if ty.is_float() => b.intrinsic(Intrinsic::FAbs, ty, &[old]),
            7 | 8 if ty.is_int() => {
                let other = b.resize(old, ty.with_bits(types::other_width(b, ty.bits())), operators::extension(b));
                b.resize(other, ty, operators::extension(b))
            }
            9 if ty.is_int() => {
                let other = operands::value_or_constant(b, ty, 0);
                b.intrinsic(b.dice.pick(MIN_MAX), ty, &[old, other])
            }
            _ => variants::value_from(b, old),
        })
    })
}

/// Replaces an operand, best a parameter, by a new expression; or makes the result the start of one.
pub fn grow_operand(b: &mut Builder) -> Option<()> {
    let is_end = |at: &Use| matches!(at.old.value, Value::Param(_)) || b.function.insts[at.user].op == Op::Ret;
    let at = find::some_use(b, |at| at.old.ty.is_number() && is_end(at))?;
    let ty = at.old.ty;
    let size = b.dice.between(1, 3);
    edit::rebuild_use(b, at, |b| {
        Some(match at.old.value {
            Value::Param(_) => b.value(ty, size),
            _ if ty.bits() == 1 => {
                let related = conditions::related_comparison(b, at.old);
                operators::combine(b, at.old, related)
            }
            _ if ty.is_int() && b.dice.chance(50) => idioms::idiom_on(b, at.old),
            _ => {
                let other = variants::sibling(b, at.old, size);
                operators::combine(b, at.old, other)
            }
        })
    })
}

pub fn bypass(b: &mut Builder) -> Option<()> {
    let id = find::some_inst(b, |inst| b.is_ordinary(inst))?;
    let ty = b.describe(b.function.insts[id].ty);
    edit::rebuild(b, id, |b, operands| b.dice.any(operands.iter().copied().filter(|operand| operand.ty == ty)))
}

pub fn add_assumption(b: &mut Builder) -> Option<()> {
    let at = find::some_use(b, |at| is_variable(at) && !at.old.ty.is_vector())?;
    edit::rebuild_use(b, at, |b| {
        let condition = if at.old.ty == Ty::BOOL {
            conditions::related_comparison(b, at.old)
        } else {
            comparisons::test_of(b, at.old)
        };
        b.intrinsic(Intrinsic::Assume, Ty::VOID, &[condition]);
        Some(at.old)
    })
}

/// Gives one user its own near copy of a computation or a load.
pub fn duplicate(b: &mut Builder) -> Option<()> {
    let at = find::some_use(b, |at| matches!(at.old.value, Value::Inst(_)))?;
    let Value::Inst(id) = at.old.value else { return None };
    let Inst { op, ty, operands, .. } = b.function.insts[id].clone();
    edit::rebuild_use(b, at, |b| {
        let other = match op {
            Op::Load(_) => b.append(Inst::new(op, ty, operands), at.old.ty),
            _ => variants::sibling(b, at.old, 0),
        };
        let combines = at.old.ty.is_number() && b.dice.chance(50);
        Some(if combines { operators::combine(b, at.old, other) } else { other })
    })
}

/// Moves an effect up, or repeats it further down.
pub fn reorder(b: &mut Builder) -> Option<()> {
    let is_effect = |inst: &Inst| match inst.op {
        Op::Call(_) => PureIntrinsic::called_by(&b.module, inst).is_none(),
        _ => matches!(inst.op, Op::Load(_) | Op::Store(_)),
    };
    let id = find::some_inst(b, is_effect)?;
    let (block, index) = edit::position_of(b, id);
    let distance = b.dice.between(1, 3) as usize;
    if b.dice.chance(30) && b.module.intrinsic(&b.function.insts[id]) != Some(Intrinsic::NoAliasScopeDecl) {
        let copy = b.function.insts.push(Inst { name: None, ..b.function.insts[id].clone() });
        let insts = &mut b.function.blocks[block].insts;
        insts.insert((index + 1 + distance).min(insts.len() - 1), copy);
        return Some(());
    }
    b.function.blocks[block].insts[index.saturating_sub(distance)..=index].rotate_right(1);
    Some(())
}

/// Exchanges the forms of a choice, which differ in the poison that they pass on: bitwise, select and branch.
pub fn change_logic(b: &mut Builder) -> Option<()> {
    use BinaryOp::{And, Or};
    let is_bit = |inst: &Inst| b.module.types.int_bits(inst.ty) == Some(1);
    let id = find::some_inst(b, |inst| match inst.op {
        Op::Binary(And | Or, _) | Op::Cast(CastOp::Trunc, _) => is_bit(inst),
        _ => matches!(inst.op, Op::Select(_)),
    })?;
    let op = b.function.insts[id].op.clone();
    let ty = b.plain(Value::Inst(id))?.ty;
    edit::rebuild(b, id, |b, operands| match (op, operands) {
        (Op::Binary(op, _), &[left, right]) => {
            let (first, second) = b.dice.swap(50, left, right);
            let settled = b.int(ty, (op == Or).into());
            Some(if op == Or { b.select(first, settled, second) } else { b.select(first, second, settled) })
        }
        (_, &[value]) => Some(comparisons::test_of(b, value)),
        (_, &[condition, then, otherwise]) => match (find::number_of(b, then), find::number_of(b, otherwise)) {
            (_, Some(0)) if condition.ty == ty && b.dice.chance(70) => Some(b.binary(And, condition, then)),
            (Some(-1), _) if condition.ty == ty && b.dice.chance(70) => Some(b.binary(Or, condition, otherwise)),
            _ => (condition.ty == Ty::BOOL).then(|| blocks::choose(b, condition, |_| then, |_| otherwise)),
        },
        _ => None,
    })
}
