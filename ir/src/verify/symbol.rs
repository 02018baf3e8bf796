//! What a global's kind and linkage allow it to be.

use super::{Check, Verifier, require};
use crate::{ConstId, ConstKind, Global, GlobalKind, Linkage, Type};

/// Longer than any real chain of aliases, and so a cycle.
const MAX_ALIAS_CHAIN: usize = 1 << 10;

impl Verifier<'_> {
    pub(super) fn symbol(&self, global: &Global) -> Check {
        use Linkage::*;
        let is_local = matches!(global.linkage, Private | Internal);
        require(!is_local || global.symbol.visibility.is_none(), "a local symbol has default visibility")?;
        require(global.is_defined() || global.symbol.comdat.is_none(), "a declaration cannot be in a comdat")?;
        match (&global.kind, global.linkage) {
            (GlobalKind::Variable(variable), Common) => {
                require(!variable.constant && global.symbol.comdat.is_none(), "a common variable is plain and mutable")
            }
            (GlobalKind::Variable(variable), Appending) => {
                require(matches!(self.types[variable.ty], Type::Array { .. }), "only an array can be appended to")
            }
            (_, Common | Appending) => Err("only a variable can have this linkage".into()),
            (GlobalKind::Function(function), _) => {
                require(global.is_defined() || function.personality.is_none(), "a declaration has no personality")
            }
            (&GlobalKind::Alias { target, .. }, _) => self.aliasee(target),
            _ => Ok(()),
        }
    }

    fn aliasee(&self, mut target: ConstId) -> Check {
        for _ in 0..MAX_ALIAS_CHAIN {
            target = match &self.module.consts[target].kind {
                ConstKind::Expr { operands, .. } => operands[0],
                &ConstKind::Global(global) => match &self.module.globals[global] {
                    &Global { kind: GlobalKind::Alias { target, .. }, .. } => target,
                    other => return require(other.is_defined(), "an alias must point to a definition"),
                },
                _ => return Ok(()),
            };
        }
        Err("aliases cannot form a cycle".into())
    }
}
