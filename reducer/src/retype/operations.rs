//! Instructions and constant expressions under a changed type.

use super::{Retyper, Rule};
use crate::uses::{constant, global};
use gepard_ir::{ApInt, CastOp, ConstId, ConstKind, Flags, Function, Inst, Intrinsic, Op, Type, TypeId, Value};
use std::cmp::Ordering;

impl Retyper<'_> {
    /// Changes `inst`. If it has become a copy of an operand, returns that operand's position.
    pub(super) fn instruction(&mut self, function: &Function, inst: &mut Inst) -> Option<usize> {
        let types: Vec<TypeId> = inst.operands.iter().map(|&operand| self.old.type_of(function, operand)).collect();
        let callee = inst.op.call().and_then(|_| global(self.old, inst.operands[0]));
        let old_type = inst.ty;
        if callee.is_some_and(|callee| self.is_fixed(callee)) {
            inst.ty = self.without_rule(|this| this.ty(old_type));
            return self.without_rule(|this| this.operation(&mut inst.op, old_type, &mut inst.operands, &types));
        }
        inst.ty = self.ty(old_type);
        let copied = self.operation(&mut inst.op, old_type, &mut inst.operands, &types);
        let reduces =
            callee.and_then(|callee| self.old.globals[callee].intrinsic()).is_some_and(Intrinsic::is_reduction);
        self.failed |= reduces && matches!(self.rule, Rule::Lanes { to: None, .. });
        copied
    }

    pub(super) fn expression(&mut self, op: &mut Op, ty: TypeId, operands: &mut [ConstId]) -> Option<usize> {
        let types: Vec<TypeId> = operands.iter().map(|&operand| self.old.consts[operand].ty).collect();
        let mut values: Vec<Value> = operands.iter().copied().map(Value::Const).collect();
        let copied = self.operation(op, ty, &mut values, &types);
        for (operand, new) in operands.iter_mut().zip(values.into_iter().filter_map(constant)) {
            *operand = new;
        }
        copied
    }

    /// `ty` and `types` are the old types of the result and the operands.
    fn operation(&mut self, op: &mut Op, ty: TypeId, operands: &mut [Value], types: &[TypeId]) -> Option<usize> {
        let first_index = match op {
            Op::Gep { .. } | Op::ExtractElement => 1,
            Op::InsertElement => 2,
            _ => operands.len(),
        };
        let old_indices: Vec<Option<u64>> = operands[first_index..].iter().map(|&index| self.index(index)).collect();
        for (position, operand) in operands.iter_mut().enumerate() {
            // A constant index reads best at the width that it has, and a field number must keep it.
            *operand = match constant(*operand).filter(|_| position >= first_index) {
                Some(index) => Value::Const(self.unchanged_constant(index)),
                None => self.value(*operand),
            };
        }
        if let Some(call) = op.call_mut() {
            call.function_type = self.ty(call.function_type);
            [&mut call.attributes, &mut call.ret]
                .into_iter()
                .chain(&mut call.args)
                .for_each(|list| self.attributes(list));
        }
        match op {
            Op::Alloca { ty, .. } => *ty = self.ty(*ty),
            Op::Cast(cast, flags) => return self.cast(cast, flags, types[0], ty),
            Op::Gep { source, .. } => {
                let mut outer = *source;
                for (operand, old) in operands.iter_mut().skip(1).zip(old_indices).skip(1) {
                    let new = old.map(|old| self.member_index(outer, old));
                    self.renumber(operand, old, new);
                    outer = self.old.types.member(outer, old.unwrap_or(0))?;
                }
                *source = self.ty(*source);
            }
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                let mut outer = types[0];
                for index in path {
                    let inner = self.old.types.member(outer, (*index).into())?;
                    (*index, outer) = (self.member_index(outer, (*index).into()) as u32, inner);
                }
            }
            Op::ExtractElement | Op::InsertElement => return self.lane_access(operands, types[0], old_indices[0]),
            Op::ShuffleVector(mask) => return self.shuffle(mask, types[0], ty),
            _ => {}
        }
        None
    }

    fn index(&self, value: Value) -> Option<u64> {
        match &self.old.consts[constant(value)?].kind {
            ConstKind::Int(number) => number.to_u64(),
            _ => None,
        }
    }

    fn renumber(&mut self, operand: &mut Value, old: Option<u64>, new: Option<u64>) {
        if let (Value::Const(id), Some(new), true) = (*operand, new, old != new) {
            let ty = self.consts[id].ty;
            let number = ApInt::new(self.types.int_bits(ty).unwrap_or(32), new.into());
            *operand = Value::Const(self.consts.intern(ty, ConstKind::Int(number)));
        }
    }

    fn member_index(&mut self, outer: TypeId, index: u64) -> u64 {
        match self.rule {
            Rule::DropField(target, field) if target == outer => {
                self.failed |= index == field as u64;
                index - u64::from(index > field as u64)
            }
            _ => index,
        }
    }

    fn cast(&mut self, cast: &mut CastOp, flags: &mut Flags, from: TypeId, to: TypeId) -> Option<usize> {
        let (from, to) = (self.ty(from), self.ty(to));
        if matches!(cast, CastOp::Trunc | CastOp::ZExt | CastOp::SExt) {
            match (self.types.int_bits(from).cmp(&self.types.int_bits(to)), *cast) {
                (Ordering::Less, CastOp::Trunc) => (*cast, *flags) = (CastOp::ZExt, Flags::empty()),
                (Ordering::Greater, CastOp::ZExt | CastOp::SExt) => (*cast, *flags) = (CastOp::Trunc, Flags::empty()),
                _ => {}
            }
        }
        (from == to).then_some(0)
    }

    /// The rule's new length and first lane, if it changes `vector`.
    fn window(&self, vector: TypeId) -> Option<(Option<u32>, u32)> {
        match (self.rule, &self.old.types[vector]) {
            (Rule::Lanes { from, to, first }, &Type::Vector { len, scalable: false, .. }) if len == from => {
                Some((to, first))
            }
            _ => None,
        }
    }

    fn lane_access(&mut self, operands: &mut [Value], vector: TypeId, lane: Option<u64>) -> Option<usize> {
        let (to, first) = self.window(vector)?;
        let inserts = operands.len() == 3;
        let moved = lane.map(|lane| lane.checked_sub(first.into()).filter(|&lane| lane < to.unwrap_or(1).into()));
        match (to, moved) {
            (_, Some(None)) if inserts => Some(0),
            (None, _) => Some(usize::from(inserts)),
            (Some(_), _) => {
                self.renumber(operands.last_mut()?, lane, moved.map(|lane| lane.unwrap_or(0)));
                None
            }
        }
    }

    fn shuffle(&mut self, mask: &mut Vec<Option<u32>>, source: TypeId, result: TypeId) -> Option<usize> {
        self.keep_members(result, mask);
        let (to, first) = self.window(source)?;
        let (from, lanes) = (self.old.types.lanes(source)?, to.unwrap_or(1));
        for lane in mask.iter_mut().flatten() {
            *lane = *lane / from * lanes + (*lane % from).saturating_sub(first) % lanes;
        }
        (to.is_none() && self.window(result).is_some()).then(|| mask[0].unwrap_or(0) as usize)
    }
}
