//! Other spellings of the same computation.

use crate::build::emit::NO_FLAGS;
use crate::build::{Builder, Ty, Val};
use gepard_ir::BinaryOp::{self, *};
use gepard_ir::IntPredicate::*;
use gepard_ir::{CastOp, ConstKind, Flags, Inst, Op, Value};

impl Builder<'_> {
    pub(super) fn respell_gep(&mut self) -> Option<()> {
        let id = self.some_inst(|inst| matches!(inst.op, Op::Gep { .. }) && self.plain_type(inst.ty).is_some())?;
        let inst = self.function.insts[id].clone();
        let Op::Gep { source, flags, .. } = inst.op else { return None };
        let offset = self.module.constant_offset(source, &inst.operands[1..]).and_then(|it| i16::try_from(it).ok());
        let stride = self.module.layout.alloc_size(&self.module.types, source)?;
        let (element, index_type) = (self.plain_type(source), self.index_type());
        self.rebuild(id, |this, operands| {
            if let Some(offset) = offset {
                return Some(this.spell_offset(operands[0], offset.into(), Some(flags)));
            }
            let (base, index) = (operands[0], *operands.get(1)?);
            if operands.len() > 2 {
                // The first index on its own, and then the path inside one element.
                let start = this.emit(inst.op.clone(), Ty::PTR, &[base, index]);
                let path = [&[start, this.int(index_type, 0)], &operands[2..]].concat();
                return Some(this.emit(inst.op, Ty::PTR, &path));
            }
            Some(match (this.dice.below(3), element) {
                (0, Some(element)) => {
                    let (array, zero) = (this.array_of(element, 0), this.int(index_type, 0));
                    this.gep(array, &[base, zero, index], Some(flags))
                }
                (1, _) if index.ty == index_type => {
                    let is_signed = flags.intersects(Flags::INBOUNDS | Flags::NUSW);
                    let wrap = if is_signed { Flags::NSW } else { NO_FLAGS } | flags & Flags::NUW;
                    let stride = this.int(index_type, stride.into());
                    let bytes = this.emit(Op::Binary(Mul, wrap), index_type, &[index, stride]);
                    this.gep(Ty::BYTE, &[base, bytes], Some(flags))
                }
                _ => {
                    let bytes = this.array_of(Ty::BYTE, stride);
                    this.gep(bytes, &[base, index], Some(flags))
                }
            })
        })
    }

    /// Computes an operand that is a constant expression by an instruction.
    pub(super) fn expand_expression(&mut self) -> Option<()> {
        let expression = |value| match value {
            Value::Const(id) => Some(&self.module.consts[id]).filter(|it| matches!(it.kind, ConstKind::Expr { .. })),
            _ => None,
        };
        let at = self.some_use(|at| expression(at.old.value).is_some())?;
        let constant = expression(at.old.value)?.clone();
        let ConstKind::Expr { op, operands } = constant.kind else { return None };
        if matches!(op, Op::Gep { in_range: Some(_), .. }) {
            return None;
        }
        let inst = Inst::new(op, constant.ty, operands.into_iter().map(Value::Const));
        self.rebuild_use(at, |this| Some(this.append(inst, at.old.ty)))
    }

    pub(super) fn respell_operation(&mut self) -> Option<()> {
        let id = self.some_inst(|inst| self.is_ordinary(inst) && self.module.types.int_bits(inst.ty).is_some())?;
        let inst = self.function.insts[id].clone();
        let (ty, name) = (self.describe(inst.ty), self.known_intrinsic(&inst).map_or("", |it| it.name));
        self.features.rates.flag = 0;
        self.rebuild(id, |this, operands| match (inst.op, operands) {
            (Op::Binary(op, flags), &[left, right]) => this.respelled_binary(op, flags, left, right),
            (Op::ICmp(predicate, flags), &[left, right]) => Some(match (predicate, this.number_of(right)) {
                (Ult | Slt | Ugt | Sgt, Some(number)) if this.dice.chance(60) => {
                    let bound =
                        this.int(right.ty, number.wrapping_add(if matches!(predicate, Ult | Slt) { -1 } else { 1 }));
                    this.icmp(predicate.inverse().swapped(), left, bound)
                }
                _ if this.dice.chance(50) => this.emit(Op::ICmp(predicate.swapped(), flags), ty, &[right, left]),
                _ => {
                    let opposite = this.emit(Op::ICmp(predicate.inverse(), flags), ty, &[left, right]);
                    this.negation(opposite, true)
                }
            }),
            (Op::Select(_), &[condition, then, otherwise]) => {
                let opposite = this.negation(condition, true);
                Some(this.select(opposite, otherwise, then))
            }
            (Op::Cast(op @ (CastOp::ZExt | CastOp::SExt), _), &[bit]) if bit.ty.bits() == 1 => {
                let (set, clear) = (this.int(ty, if op == CastOp::ZExt { 1 } else { -1 }), this.int(ty, 0));
                Some(this.select(bit, set, clear))
            }
            (Op::Cast(CastOp::SExt, _), &[narrow]) => {
                let (wide, gap) = (this.cast(CastOp::ZExt, narrow, ty), ty.bits() - narrow.ty.bits());
                let raised = this.exact_with(Shl, wide, gap.into());
                Some(this.exact_with(AShr, raised, gap.into()))
            }
            (Op::Call(_), &[_, left, right]) => this.respelled_intrinsic(name, left, right),
            _ => None,
        })
    }

    fn respelled_binary(&mut self, op: BinaryOp, flags: Flags, left: Val, right: Val) -> Option<Val> {
        let (ty, number) = (left.ty, self.number_of(right).filter(|&number| right == self.int(right.ty, number)));
        let power = number.filter(|&number| number > 0 && number.count_ones() == 1);
        Some(match (op, number, power) {
            (Add, Some(number), _) => self.exact_with(Sub, left, number.wrapping_neg()),
            (Sub, Some(number), _) => self.exact_with(Add, left, number.wrapping_neg()),
            (Sub, None, _) => {
                let negated = self.negation(right, false);
                self.binary(Add, left, negated)
            }
            (Xor, Some(-1), _) => self.binary(Sub, right, left),
            (Shl, Some(amount @ 0..127), _) => self.exact_with(Mul, left, 1 << amount),
            (LShr, Some(amount @ 0..127), _) => self.exact_with(UDiv, left, 1 << amount),
            (Mul, _, Some(power)) => self.exact_with(Shl, left, power.ilog2().into()),
            (URem, _, Some(power)) => self.exact_with(And, left, power - 1),
            (And, Some(mask @ 1..), _) if mask.wrapping_add(1).count_ones() == 1 => {
                let low = self.cast(CastOp::Trunc, left, ty.with_bits(mask.count_ones()));
                self.cast(CastOp::ZExt, low, ty)
            }
            (And | Or, ..) if self.dice.chance(40) => {
                let (left, right) = (self.negation(left, true), self.negation(right, true));
                let dual = self.binary(if op == And { Or } else { And }, left, right);
                self.negation(dual, true)
            }
            (Add | Mul | And | Or | Xor, ..) => self.emit(Op::Binary(op, flags), ty, &[right, left]),
            _ => return None,
        })
    }

    fn respelled_intrinsic(&mut self, name: &str, left: Val, right: Val) -> Option<Val> {
        let zero = self.int(left.ty, 0);
        let (predicate, bound, then, otherwise) = match name {
            "smin" => (Slt, right, left, right),
            "smax" => (Sgt, right, left, right),
            "umin" => (Ult, right, left, right),
            "umax" => (Ugt, right, left, right),
            "abs" => (Slt, zero, self.negation(left, false), left),
            "usub.sat" => (Ugt, right, self.binary(Sub, left, right), zero),
            _ => return None,
        };
        let condition = self.icmp(predicate, left, bound);
        Some(self.select(condition, then, otherwise))
    }
}
