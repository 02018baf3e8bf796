//! Instructions without effects, and constant expressions.

use super::Machine;
use super::floats::{Floats, kind_of};
use crate::value::{Kind, Scalar, Step, Stop, Value, cannot_say_if};
use gepard_ir::{CastOp, Op, Type, TypeId};

impl Machine<'_> {
    /// `types` are those of the operands.
    pub(super) fn compute(&mut self, op: &Op, ty: TypeId, types: &[TypeId], operands: &[Value]) -> Step<Value> {
        let is_vector = |ty: TypeId| self.module.types.lanes(ty).is_some();
        let poison = || Value::build(self.module, ty, &mut |kind, _| Ok(Scalar::poison(kind)));
        Ok(match op {
            Op::Freeze => {
                operands[0].try_map(&mut |it| Ok(self.settle(if it.poison { Scalar::undef(it.kind) } else { it })))?
            }
            Op::ExtractValue(path) => operands[0].clone().member_mut(path)?.clone(),
            Op::InsertValue(path) => {
                let mut aggregate = operands[0].clone();
                *aggregate.member_mut(path)? = operands[1].clone();
                aggregate
            }
            Op::Cast(CastOp::BitCast, _) => self.reinterpret(&operands[0], types[0], ty)?,
            Op::ExtractElement => {
                let poison = poison()?;
                operands[0].lanes()?.get(self.known(operands[1].scalar()?)?.bits as usize).cloned().unwrap_or(poison)
            }
            Op::InsertElement => {
                let (poison, mut lanes) = (poison()?, operands[0].lanes()?.to_vec());
                let Some(lane) = lanes.get_mut(self.known(operands[2].scalar()?)?.bits as usize) else {
                    return Ok(poison);
                };
                *lane = operands[1].clone();
                Value::Aggregate(lanes)
            }
            Op::ShuffleVector(mask) => {
                let (poison, both) = (poison()?, [operands[0].lanes()?, operands[1].lanes()?].concat());
                // The mask of a scalable vector has one value.
                let lanes = poison.lanes()?.iter().zip(mask.iter().cycle());
                Value::Aggregate(lanes.map(|(poison, at)| at.map_or(poison, |at| &both[at as usize]).clone()).collect())
            }
            _ if is_vector(ty) => {
                let (count, spread) =
                    (poison()?.lanes()?.len(), types.iter().map(|&it| is_vector(it)).collect::<Vec<_>>());
                let lane = |at: usize| {
                    let own = |(value, &is_vector): (&Value, _)| {
                        Ok(if is_vector { &value.lanes()?[at] } else { value }.clone())
                    };
                    self.compute_lane(op, ty, types, &operands.iter().zip(&spread).map(own).collect::<Step<Vec<_>>>()?)
                };
                Value::Aggregate((0..count).map(lane).collect::<Step<_>>()?)
            }
            _ => self.compute_lane(op, ty, types, operands)?,
        })
    }

    fn compute_lane(&mut self, op: &Op, ty: TypeId, types: &[TypeId], operands: &[Value]) -> Step<Value> {
        let (scalar, element) = (|index: usize| operands[index].scalar(), self.module.types.scalar(ty));
        let is_float = |ty: TypeId| matches!(self.module.types[self.module.types.scalar(ty)], Type::Float(_));
        Ok(match op {
            Op::Select(flags) if flags.is_empty() => self.select(scalar(0)?, [&operands[1], &operands[2]])?,
            Op::Select(flags) => {
                let selected = self.select(scalar(0)?, [&operands[1], &operands[2]])?;
                self.hold_to_flags(Floats { kind: kind_of(self.module, ty)?, flags: *flags }, &selected)?
            }
            _ if is_float(ty) || is_float(types[0]) => self.float_instruction(op, [types[0], ty], operands)?,
            Op::Binary(op, flags) => self.binary(*op, *flags, scalar(0)?, scalar(1)?)?.into(),
            Op::Cast(op, flags) => self.cast(*op, *flags, scalar(0)?, Kind::of(self.module, element)?)?.into(),
            Op::ICmp(predicate, flags) => self.compare(*predicate, *flags, scalar(0)?, scalar(1)?)?.into(),
            Op::Gep { source, flags, in_range: None } => self.gep(*source, *flags, operands)?.into(),
            _ => return Err(Stop::CannotSay("an instruction")),
        })
    }

    pub(super) fn select(&mut self, condition: Scalar, [then, otherwise]: [&Value; 2]) -> Step<Value> {
        let condition = self.settle(condition);
        if condition.is_well_defined() {
            return Ok(if condition.bits == 1 { then } else { otherwise }.clone());
        }
        let leaves = || [then, otherwise].into_iter().flat_map(Value::leaves);
        cannot_say_if(leaves().any(|it| it.origin.loans != 0) && self.is_source(), "a choice of pointers")?;
        let poison = condition.poison || leaves().any(|it| it.poison);
        Ok(then.map(|leaf| Scalar::undef(leaf.kind).poisoned_if(poison)))
    }

    /// A number that the rest of the run turns on.
    pub(super) fn known(&mut self, scalar: Scalar) -> Step<Scalar> {
        Some(self.settle(scalar)).filter(|it| it.is_well_defined()).ok_or(Stop::CannotSay("an undefined operand"))
    }
}
