//! Visiting what a module's parts refer to, without recursion and once for each shared part.

use crate::{ConstId, Consts, Function, Global, GlobalKind, Inst, Metadata, SpecialOperand, Value};
use cranelift_entity::EntitySet;

/// Hands out each constant below the roots that it is given, once.
#[derive(Default)]
pub struct ConstWalk {
    seen: EntitySet<ConstId>,
    stack: Vec<ConstId>,
}

impl ConstWalk {
    pub fn add(&mut self, roots: impl IntoIterator<Item = ConstId>) {
        self.stack.extend(roots.into_iter().filter(|&root| self.seen.insert(root)));
    }

    pub fn next(&mut self, consts: &Consts) -> Option<ConstId> {
        let constant = self.stack.pop()?;
        self.add(consts[constant].kind.parts().iter().copied());
        Some(constant)
    }
}

impl Global {
    /// The constants that it names outside any instruction.
    pub(crate) fn constants(&self) -> impl Iterator<Item = ConstId> + use<> {
        let constants = match &self.kind {
            GlobalKind::Variable(variable) => [variable.initializer, None, None],
            GlobalKind::Function(function) => [function.personality, function.prefix, function.prologue],
            GlobalKind::Alias { target, .. } | GlobalKind::IFunc { resolver: target, .. } => {
                [Some(*target), None, None]
            }
        };
        constants.into_iter().flatten()
    }
}

impl Function {
    /// The constants that an instruction names, within special operands and debug records too.
    pub(crate) fn constants_of<'a>(&'a self, inst: &'a Inst) -> impl Iterator<Item = ConstId> + 'a {
        let inner = inst.special_operands().flat_map(|index| {
            let (constant, values): (_, &[Value]) = match &self.special_operands[index as usize] {
                SpecialOperand::Metadata(Metadata::Const(constant)) => (Some(Value::Const(*constant)), &[]),
                SpecialOperand::Wrapped { values, .. } => (None, values),
                _ => (None, &[]),
            };
            values.iter().copied().chain(constant)
        });
        inst.operands.iter().copied().chain(inner).filter_map(|value| match value {
            Value::Const(constant) => Some(constant),
            _ => None,
        })
    }
}

impl Inst {
    /// The indices of its special operands and of its debug records' operands.
    pub(crate) fn special_operands(&self) -> impl Iterator<Item = u32> {
        let own = self.operands.iter().filter_map(|operand| match operand {
            Value::Special(index) => Some(*index),
            _ => None,
        });
        own.chain(self.debug_records.iter().flat_map(|record| record.operands.iter().copied()))
    }
}
