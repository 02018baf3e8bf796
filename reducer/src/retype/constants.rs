//! Constants under a changed type.

use super::{Retyper, Rule};
use crate::uses::parts_mut;
use gepard_ir::{ApInt, ConstId, ConstKind, FloatKind, Type, TypeId};

use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

impl Retyper<'_> {
    pub(super) fn number(&self, number: &ApInt) -> ApInt {
        match self.rule {
            Rule::Width { from, to } if number.width() == from => number.rescaled(to),
            _ => number.clone(),
        }
    }

    fn float(&self, ty: TypeId, bits: &ApInt) -> ApInt {
        let (Rule::Float { from, to }, Some(wide)) = (self.rule, bits.to_u128()) else { return bits.clone() };
        let double: Double = match from {
            _ if self.old.types[ty] != Type::Float(from) => return bits.clone(),
            FloatKind::X86Fp80 => X87DoubleExtended::from_bits(wide).convert(&mut false).value,
            _ => Quad::from_bits(wide).convert(&mut false).value,
        };
        let single: Single = double.convert(&mut false).value;
        ApInt::new(to.bits(), if to == FloatKind::Float { single.to_bits() } else { double.to_bits() })
    }

    pub(super) fn constant(&mut self, id: ConstId) -> ConstId {
        if let Some(&new) = self.const_map.get(&id) {
            return new;
        }
        let new = self.new_constant(id);
        self.const_map.insert(id, new);
        new
    }

    fn new_constant(&mut self, id: ConstId) -> ConstId {
        let old = &self.old.consts[id];
        let (ty, mut kind) = (self.ty(old.ty), old.kind.clone());
        match &mut kind {
            ConstKind::Int(number) => *number = self.number(number),
            ConstKind::Float(bits) => *bits = self.float(old.ty, bits),
            ConstKind::Other { keyword, operands, .. } if keyword == "splat" && self.rule == Rule::Unscale => {
                kind =
                    ConstKind::Aggregate(vec![self.constant(operands[0]); self.types.lanes(ty).unwrap_or(1) as usize]);
            }
            ConstKind::Global(global) => *global = self.merged.get(global).copied().unwrap_or(*global),
            ConstKind::Zero => match self.types[ty] {
                Type::Int(bits) => kind = ConstKind::Int(ApInt::zero(bits)),
                Type::Float(float) => kind = ConstKind::Float(ApInt::zero(float.bits())),
                _ => {}
            },
            ConstKind::Bytes(bytes) => self.keep_members(old.ty, bytes),
            ConstKind::Aggregate(members) => {
                self.keep_members(old.ty, members);
                members.iter_mut().for_each(|member| *member = self.constant(*member));
                if self.old.types.lanes(old.ty).is_some() && self.types.lanes(ty).is_none() {
                    return members[0];
                }
            }
            ConstKind::Expr { op, operands } => {
                if let Some(position) = self.expression(op, old.ty, operands) {
                    return operands[position];
                }
            }
            _ => parts_mut(&mut kind).iter_mut().for_each(|part| *part = self.constant(*part)),
        }
        self.consts.intern(ty, kind)
    }

    /// Drops from the members of a `ty` those that the rule drops.
    pub(super) fn keep_members<T>(&self, ty: TypeId, members: &mut Vec<T>) {
        match self.rule {
            Rule::Lanes { from, to, first } if self.old.types.lanes(ty) == Some(from) => {
                members.drain(..first as usize);
                members.truncate(to.unwrap_or(1) as usize);
            }
            Rule::DropField(target, field) if target == ty => _ = members.remove(field),
            Rule::Shorten(target, len) if target == ty => members.truncate(len as usize),
            _ => {}
        }
    }
}
