//! Interning constants.

use super::{Ty, Val};
use crate::builder::Builder;
use gepard_ir::{ApInt, ConstId, ConstKind, Value};

impl Builder<'_> {
    pub fn constant_id(&mut self, ty: Ty, kind: ConstKind) -> ConstId {
        let ty = self.intern(ty);
        self.module.consts.intern(ty, kind)
    }

    pub fn of_kind(&mut self, ty: Ty, kind: ConstKind) -> Val {
        Val { value: Value::Const(self.constant_id(ty, kind)), ty }
    }

    pub fn int_id(&mut self, ty: Ty, number: i128) -> ConstId {
        let element = self.constant_id(ty.element(), ConstKind::Int(ApInt::from_i128(ty.bits(), number)));
        match ty.lanes {
            Some(lanes) => self.constant_id(ty, ConstKind::Aggregate(vec![element; lanes as usize])),
            None => element,
        }
    }

    /// An integer, or a vector with it in every lane.
    pub fn int(&mut self, ty: Ty, number: i128) -> Val {
        Val { value: Value::Const(self.int_id(ty, number)), ty }
    }
}
