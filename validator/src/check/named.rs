//! What the rules for modules ask of one global.

use crate::term::Key;
use crate::world::{Pair, Usage, definition, is_broker, is_local, walk_constants};
use cranelift_entity::EntitySet;
use gepard_ir::{Comdat, ConstId, ConstKind, Global, GlobalId, GlobalKind, Inst, Module, Op, Value};

/// The global that a pointer is, perhaps after casts and offsets.
pub(super) fn global_behind(module: &Module, mut pointer: ConstId) -> Option<GlobalId> {
    loop {
        match &module.consts[pointer].kind {
            ConstKind::Global(id) => return Some(*id),
            other => pointer = *other.parts().first()?,
        }
    }
}

/// One global of a module.
#[derive(Clone, Copy)]
pub(super) struct Named<'m> {
    pub module: &'m Module,
    pub usage: &'m Usage,
    pub id: GlobalId,
}

impl<'m> Named<'m> {
    pub fn global(self) -> &'m Global {
        &self.module.globals[self.id]
    }

    pub fn alignment(self) -> u64 {
        Pair::alignment(self.module, self.id)
    }

    pub fn size(self) -> Option<u64> {
        self.module.layout.alloc_size(&self.module.types, self.global().variable()?.ty)
    }

    pub fn contents(self) -> Option<Key> {
        self.usage.contents(self.id)
    }

    pub fn is_of_kind(self, other: Self) -> bool {
        std::mem::discriminant(&self.global().kind) == std::mem::discriminant(&other.global().kind)
    }

    /// What an alias points into, or else the global itself.
    pub fn object(mut self) -> Option<Self> {
        for _ in 0..self.module.order.len() {
            let GlobalKind::Alias { target, .. } = self.global().kind else { return Some(self) };
            self.id = global_behind(self.module, target)?;
        }
        None
    }

    pub fn is_used(self) -> bool {
        self.usage.is_used(self.id)
    }

    /// The name of its comdat, and how the linker picks among those of that name.
    pub fn comdat(self) -> Option<&'m Comdat> {
        self.module.comdats.iter().find(|comdat| Some(&comdat.name) == self.global().symbol.comdat.as_ref())
    }

    /// Whether other modules can name it, or are plainly given its address: in a variable or an alias that they know, or
    /// by an exported function that stores it in an exported variable, returns it or passes it to a declared function.
    pub fn is_known_outside(self) -> bool {
        let (mut pending, mut seen) = (vec![self], EntitySet::new());
        while let Some(named) = pending.pop() {
            if !is_local(named.global().linkage) {
                return true;
            }
            if seen.insert(named.id) && self.usage.is_address_taken(named.id) {
                let all = self.module.order.iter().map(|&id| Self { id, ..self });
                pending.extend(all.filter(|it| named.is_shown_by(it.global())));
            }
        }
        false
    }

    /// Whether an export other than an alias or an ifunc gives its address to other modules.
    pub fn is_handed_out(self) -> bool {
        let is_way = |it: &&Global| {
            !is_local(it.linkage)
                && !it.is_reserved()
                && !matches!(it.kind, GlobalKind::Alias { .. } | GlobalKind::IFunc { .. })
        };
        let mut ways = self.module.order.iter().map(|&id| &self.module.globals[id]).filter(is_way);
        self.usage.is_address_taken(self.id) && ways.any(|it| self.is_shown_by(it))
    }

    /// Whether code or data holds its address, which may then get anywhere.
    pub fn is_held(self) -> bool {
        let passes = |(_, inst): (_, &Inst)| {
            let operands = &inst.operands[usize::from(inst.op.call().is_some())..];
            operands.iter().any(|operand| matches!(*operand, Value::Const(id) if self.is_in(id)))
        };
        let holds = |global: &Global| match &global.kind {
            GlobalKind::Function(function) => function.instructions().any(passes),
            GlobalKind::Variable(variable) => {
                !global.is_reserved() && variable.initializer.is_some_and(|it| self.is_in(it))
            }
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => false,
        };
        self.module.order.iter().any(|&id| holds(&self.module.globals[id]))
    }

    fn is_in(self, root: ConstId) -> bool {
        let mut found = false;
        walk_constants(self.module, [root], &mut EntitySet::new(), |kind| found |= *kind == ConstKind::Global(self.id));
        found
    }

    fn is_shown_by(self, global: &Global) -> bool {
        let module = self.module;
        let is_outer = |operand: &Value| match *operand {
            Value::Const(id) => {
                matches!(module.consts[id].kind, ConstKind::Global(id) if !is_local(module.globals[id].linkage))
            }
            other => matches!(other, Value::Param(_)),
        };
        let hands_out = |(_, inst): (_, &Inst)| {
            let is_declared = |id: GlobalId| {
                let callee = &module.globals[id];
                !callee.is_defined() && !callee.is_reserved() && !is_broker(callee)
            };
            let leaves = inst.op == Op::Ret
                || (matches!(inst.op, Op::Store(_)) && is_outer(&inst.operands[1]))
                || module.callee(inst).is_some_and(is_declared);
            leaves && inst.operands.iter().any(|operand| matches!(*operand, Value::Const(id) if self.is_in(id)))
        };
        match global.function() {
            Some(function) => !is_local(global.linkage) && function.instructions().any(hands_out),
            None => definition(&global.kind).is_some_and(|it| self.is_in(it)),
        }
    }
}
