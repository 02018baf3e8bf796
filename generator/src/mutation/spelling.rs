//! Other spellings of the same computation.

use super::{edit, find};
use crate::builder::Builder;
use crate::builder::core::{NO_FLAGS, PureIntrinsic, Ty, Val};
use crate::builder::operands::{geps, operators};
use gepard_ir::BinaryOp::{self, *};
use gepard_ir::IntPredicate::*;
use gepard_ir::{CastOp, ConstKind, Flags, Inst, Intrinsic, Op, Value};

pub fn rephrase_gep(b: &mut Builder) -> Option<()> {
    let id = find::some_inst(b, |inst| matches!(inst.op, Op::Gep { .. }) && b.plain_type(inst.ty).is_some())?;
    let inst = b.function.insts[id].clone();
    let Op::Gep { source, flags, .. } = inst.op else { return None };
    let offset = b.module.constant_offset(source, &inst.operands[1..]).and_then(|it| i16::try_from(it).ok());
    let stride = b.module.layout.alloc_size(&b.module.types, source)?;
    let element = b.plain_type(source);
    let index_type = b.index_type();
    edit::rebuild(b, id, |b, operands| {
        if let Some(offset) = offset {
            return Some(geps::spell_offset(b, operands[0], offset.into(), Some(flags)));
        }
        let base = operands[0];
        let index = *operands.get(1)?;
        if operands.len() > 2 {
            // The first index on its own, and then the path inside one element.
            let start = b.emit(inst.op.clone(), Ty::PTR, &[base, index]);
            let path = [&[start, b.int(index_type, 0)], &operands[2..]].concat();
            return Some(b.emit(inst.op, Ty::PTR, &path));
        }
        Some(match (b.dice.below(3), element) {
            (0, Some(element)) => {
                let array = b.array_of(element, 0);
                let zero = b.int(index_type, 0);
                geps::emit(b, array, &[base, zero, index], Some(flags))
            }
            (1, _) if index.ty == index_type => {
                let is_signed = flags.intersects(Flags::INBOUNDS | Flags::NUSW);
                let wrap = if is_signed { Flags::NSW } else { NO_FLAGS } | flags & Flags::NUW;
                let stride = b.int(index_type, stride.into());
                let bytes = b.emit(Op::Binary(Mul, wrap), index_type, &[index, stride]);
                geps::emit(b, Ty::BYTE, &[base, bytes], Some(flags))
            }
            _ => {
                let bytes = b.array_of(Ty::BYTE, stride);
                geps::emit(b, bytes, &[base, index], Some(flags))
            }
        })
    })
}

/// Computes an operand that is a constant expression by an instruction.
pub fn expand_expression(b: &mut Builder) -> Option<()> {
    let expression = |value| match value {
        Value::Const(id) => Some(&b.module.consts[id]).filter(|it| matches!(it.kind, ConstKind::Expr { .. })),
        _ => None,
    };
    let at = find::some_use(b, |at| expression(at.old.value).is_some())?;
    let constant = expression(at.old.value)?.clone();
    let ConstKind::Expr { op, operands } = constant.kind else { return None };
    if matches!(op, Op::Gep { in_range: Some(_), .. }) {
        return None;
    }
    let inst = Inst::new(op, constant.ty, operands.into_iter().map(Value::Const));
    edit::rebuild_use(b, at, |b| Some(b.append(inst, at.old.ty)))
}

pub fn rephrase_operation(b: &mut Builder) -> Option<()> {
    let id = find::some_inst(b, |inst| b.is_ordinary(inst) && b.module.types.int_bits(inst.ty).is_some())?;
    let inst = b.function.insts[id].clone();
    let ty = b.describe(inst.ty);
    let intrinsic = PureIntrinsic::called_by(&b.module, &inst).map(|it| it.intrinsic);
    b.features.rates.flag = 0;
    edit::rebuild(b, id, |b, operands| match (inst.op, operands) {
        (Op::Binary(op, flags), &[left, right]) => rephrased_binary(b, op, flags, left, right),
        (Op::ICmp(predicate, flags), &[left, right]) => Some(match (predicate, find::number_of(b, right)) {
            (Ult | Slt | Ugt | Sgt, Some(number)) if b.dice.chance(60) => {
                let bound = b.int(right.ty, number.wrapping_add(if matches!(predicate, Ult | Slt) { -1 } else { 1 }));
                b.icmp(predicate.inverse().swapped(), left, bound)
            }
            _ if b.dice.chance(50) => b.emit(Op::ICmp(predicate.swapped(), flags), ty, &[right, left]),
            _ => {
                let opposite = b.emit(Op::ICmp(predicate.inverse(), flags), ty, &[left, right]);
                operators::not(b, opposite)
            }
        }),
        (Op::Select(_), &[condition, then, otherwise]) => {
            let opposite = operators::not(b, condition);
            Some(b.select(opposite, otherwise, then))
        }
        (Op::Cast(op @ (CastOp::ZExt | CastOp::SExt), _), &[bit]) if bit.ty.bits() == 1 => {
            let set = b.int(ty, if op == CastOp::ZExt { 1 } else { -1 });
            let clear = b.int(ty, 0);
            Some(b.select(bit, set, clear))
        }
        (Op::Cast(CastOp::SExt, _), &[narrow]) => {
            let wide = b.cast(CastOp::ZExt, narrow, ty);
            let gap = ty.bits() - narrow.ty.bits();
            let raised = b.exact_with(Shl, wide, gap.into());
            Some(b.exact_with(AShr, raised, gap.into()))
        }
        (Op::Call(_), &[_, left, right]) => rephrased_intrinsic(b, intrinsic?, left, right),
        _ => None,
    })
}

fn rephrased_binary(b: &mut Builder, op: BinaryOp, flags: Flags, left: Val, right: Val) -> Option<Val> {
    let ty = left.ty;
    let number = find::number_of(b, right).filter(|&number| right == b.int(right.ty, number));
    let power = number.filter(|&number| number > 0 && number.count_ones() == 1);
    Some(match (op, number, power) {
        (Add, Some(number), _) => b.exact_with(Sub, left, number.wrapping_neg()),
        (Sub, Some(number), _) => b.exact_with(Add, left, number.wrapping_neg()),
        (Sub, None, _) => {
            let negated = operators::negative(b, right);
            b.binary(Add, left, negated)
        }
        (Xor, Some(-1), _) => b.binary(Sub, right, left),
        (Shl, Some(amount @ 0..127), _) => b.exact_with(Mul, left, 1 << amount),
        (LShr, Some(amount @ 0..127), _) => b.exact_with(UDiv, left, 1 << amount),
        (Mul, _, Some(power)) => b.exact_with(Shl, left, power.ilog2().into()),
        (URem, _, Some(power)) => b.exact_with(And, left, power - 1),
        (And, Some(mask @ 1..), _) if mask.wrapping_add(1).count_ones() == 1 => {
            let low = b.cast(CastOp::Trunc, left, ty.with_bits(mask.count_ones()));
            b.cast(CastOp::ZExt, low, ty)
        }
        (And | Or, ..) if b.dice.chance(40) => {
            let left = operators::not(b, left);
            let right = operators::not(b, right);
            let dual = b.binary(if op == And { Or } else { And }, left, right);
            operators::not(b, dual)
        }
        (Add | Mul | And | Or | Xor, ..) => b.emit(Op::Binary(op, flags), ty, &[right, left]),
        _ => return None,
    })
}

fn rephrased_intrinsic(b: &mut Builder, intrinsic: Intrinsic, left: Val, right: Val) -> Option<Val> {
    let zero = b.int(left.ty, 0);
    let (predicate, bound, then, otherwise) = match intrinsic {
        Intrinsic::SMin => (Slt, right, left, right),
        Intrinsic::SMax => (Sgt, right, left, right),
        Intrinsic::UMin => (Ult, right, left, right),
        Intrinsic::UMax => (Ugt, right, left, right),
        Intrinsic::Abs => (Slt, zero, operators::negative(b, left), left),
        Intrinsic::USubSat => (Ugt, right, b.binary(Sub, left, right), zero),
        _ => return None,
    };
    let condition = b.icmp(predicate, left, bound);
    Some(b.select(condition, then, otherwise))
}
