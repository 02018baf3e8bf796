//! Looking at what a function already has. One that is being mutated may have anything that LLVM knows.

use super::{PureIntrinsic, Ty, Val, is_pure};
use crate::builder::{Builder, Role};
use gepard_ir::{FloatKind, Inst, InstId, Op, Type, TypeId, Value};

impl Builder<'_> {
    /// The instruction behind `value`, unless it is a mutant's and of a kind that is never built.
    pub fn definition(&self, value: Val) -> Option<&Inst> {
        let id = instruction(value.value)?;
        Some(&self.function.insts[id])
            .filter(|inst| !matches!(self.role, Role::Mutant { .. }) || self.is_ordinary(inst))
    }

    pub fn definition_mut(&mut self, value: Val) -> Option<&mut Inst> {
        instruction(value.value).map(|id| &mut self.function.insts[id])
    }

    pub fn typed(&self, value: Value) -> Val {
        let ty = match value {
            Value::Param(index) => self.pool.params[index as usize].ty,
            Value::Inst(id) => self.describe(self.function.insts[id].ty),
            Value::Const(id) => self.describe(self.module.consts[id].ty),
            Value::Special(_) => Ty::VOID,
        };
        Val { value, ty }
    }

    /// The type, if it is a pointer, a number or a vector of numbers that the builder can make constants of.
    pub fn plain_type(&self, id: TypeId) -> Option<Ty> {
        let is_number = |ty: &Type| match *ty {
            Type::Int(bits) => bits <= 128,
            Type::Float(kind) => kind <= FloatKind::Double,
            _ => false,
        };
        let is_plain = match &self.module.types[id] {
            Type::Ptr(space) => *space == 0,
            Type::Vector { element, len, scalable } => {
                !scalable && *len <= 32 && is_number(&self.module.types[*element])
            }
            other => is_number(other),
        };
        is_plain.then(|| self.describe(id))
    }

    pub fn plain(&self, value: Value) -> Option<Val> {
        let ty = self.plain_type(self.module.type_of(&self.function, value))?;
        Some(Val { value, ty }).filter(|_| !matches!(value, Value::Special(_)))
    }

    /// Whether the builder could have made `inst` itself, and so may copy it and vary the copy.
    pub fn is_ordinary(&self, inst: &Inst) -> bool {
        (is_pure(&inst.op) && !matches!(inst.op, Op::Gep { .. })
            || PureIntrinsic::called_by(&self.module, inst).is_some())
            && self.plain_type(inst.ty).is_some()
            && inst.operands.iter().all(|&operand| self.plain(operand).is_some())
    }
}

pub fn instruction(value: Value) -> Option<InstId> {
    match value {
        Value::Inst(id) => Some(id),
        _ => None,
    }
}
