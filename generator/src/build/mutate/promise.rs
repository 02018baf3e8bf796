//! Mutations of what a program promises: attributes, metadata, and the kind and alignment of an access.

use crate::build::call::{flag, not_captured};
use crate::build::{Builder, Ty};
use gepard_ir::{Atomic, AtomicOrdering, Attribute, AttributeKind, Attributes, Inst, Op, Value};

/// The metadata that may be left off any instruction.
const DROPPABLE: &[&str] =
    &["range", "nonnull", "noundef", "align", "dereferenceable", "tbaa", "tbaa.struct", "alias.scope", "noalias"];

impl Builder<'_> {
    /// `old` without one of its promises, or with new ones.
    fn varied_attributes(&mut self, mut old: Attributes, ty: Ty, is_parameter: bool) -> Attributes {
        if !old.0.is_empty() && self.dice.chance(25) {
            let dropped = self.dice.below(old.0.len() as u32) as usize;
            if !matches!(old.0[dropped], Attribute::Type(..)) {
                old.0.remove(dropped);
            }
            return old;
        }
        self.features.rates.attribute = 75;
        let mut new = self.value_attributes(ty, 35).0;
        if ty == Ty::PTR {
            let sized = |kind| Attribute::Int(kind, self.dice.pick(&[4, 8, 1, 16]));
            let all = [
                sized(AttributeKind::Align),
                sized(AttributeKind::Dereferenceable),
                flag(AttributeKind::NoAlias),
                flag(AttributeKind::ReadOnly),
                not_captured(),
            ];
            new.extend(self.dice.any(all.into_iter().take(if is_parameter { 5 } else { 2 })));
        }
        old.0.retain(|attribute| new.iter().all(|other| other.name() != attribute.name()));
        old.0.extend(new);
        old
    }

    pub(super) fn change_attributes(&mut self) -> Option<()> {
        let takes_attributes = |inst: &Inst| {
            let callee = self.module.callee_name(inst);
            inst.op.call().is_some() && !callee.starts_with("llvm.") || self.known_intrinsic(inst).is_some()
        };
        if let Some(id) = self.some_inst(takes_attributes).filter(|_| self.dice.chance(60)) {
            let mut inst = self.function.insts[id].clone();
            let call = inst.op.call_mut()?;
            let position = self.dice.below(call.args.len() as u32 * 2).checked_sub(call.args.len() as u32);
            let (list, value) = match position.filter(|_| !call.args.is_empty()) {
                Some(at) => (&mut call.args[at as usize], inst.operands[at as usize + 1]),
                None => (&mut call.ret, Value::Inst(id)),
            };
            // LLVM refuses `range` beside `immarg`.
            let ty = self.plain(value).filter(|_| !matches!(value, Value::Const(_)))?.ty;
            *list = self.varied_attributes(list.clone(), ty, position.is_some());
            self.function.insts[id] = inst;
        } else if let Some(&param) = self.dice.any(self.params.iter()).filter(|_| self.dice.chance(75)) {
            let Value::Param(index) = param.value else { return None };
            let (old, ty) = (self.function.params[index as usize].attributes.clone(), self.plain(param.value)?.ty);
            self.function.params[index as usize].attributes = self.varied_attributes(old, ty, true);
        } else {
            let (old, ty) = (self.function.ret_attributes.clone(), self.plain_type(self.function.ret)?);
            self.function.ret_attributes = self.varied_attributes(old, ty, false);
        }
        Some(())
    }

    /// Drops an attachment, gives an access the alias tags of another, or makes new promises about a load.
    pub(super) fn change_metadata(&mut self) -> Option<()> {
        let is_access = |inst: &Inst| matches!(inst.op, Op::Load(_) | Op::Store(_));
        let id =
            self.some_inst(|inst| is_access(inst) || inst.metadata.iter().any(|it| DROPPABLE.contains(&&*it.kind)))?;
        let kinds: &[&str] = self.dice.pick(&[&["tbaa"][..], &["alias.scope", "noalias"]]);
        let tagged =
            self.some_inst(|inst| is_access(inst) && inst.metadata.iter().any(|it| kinds.contains(&&*it.kind)));
        let inst = &self.function.insts[id];
        let own = self.dice.any(inst.metadata.iter().filter(|it| DROPPABLE.contains(&&*it.kind))).cloned();
        match (own, tagged) {
            (Some(own), _) if self.dice.chance(35) => self.function.insts[id].metadata.retain(|it| *it != own),
            (_, Some(other)) if is_access(inst) && self.dice.chance(60) => {
                let mut tags = self.function.insts[other].metadata.clone();
                tags.retain(|it| kinds.contains(&&*it.kind));
                self.function.insts[id].metadata.retain(|it| !kinds.contains(&&*it.kind));
                self.function.insts[id].metadata.extend(tags);
            }
            _ => {
                let load = self.plain(Value::Inst(id)).filter(|_| matches!(inst.op, Op::Load(_)))?;
                self.function.insts[id].metadata.retain(|it| !DROPPABLE[..4].contains(&&*it.kind));
                self.features.rates.attribute = 60;
                self.annotate_load(load);
            }
        }
        Some(())
    }

    pub(super) fn change_access(&mut self) -> Option<()> {
        let id = self.some_inst(|inst| matches!(inst.op, Op::Load(_) | Op::Store(_)))?;
        if self.dice.chance(45) {
            return self.change_accessed_type(id);
        }
        let (Op::Load(access) | Op::Store(access)) = &mut self.function.insts[id].op else { return None };
        match self.dice.below(4) {
            0 => access.volatile ^= true,
            1 if access.align.is_some() => {
                let ordering = self.dice.pick(&[AtomicOrdering::Unordered, AtomicOrdering::Monotonic]);
                access.atomic = access.atomic.is_none().then(|| Box::new(Atomic { ordering, sync_scope: None }));
            }
            _ => access.align = Some(1 << self.dice.below(5)),
        }
        Some(())
    }

    /// Accesses the same address as an integer of another size, so that accesses overlap in part.
    fn change_accessed_type(&mut self, id: gepard_ir::InstId) -> Option<()> {
        let new = Ty::int(self.dice.pick(&[8, 16, 32, 64]));
        let inst = self.function.insts[id].clone();
        let is_integer = |ty: Ty| ty.is_int() && !ty.is_vector();
        if let Op::Store(_) = inst.op {
            let at = self.some_use(|at| at.user == id && at.position == 0 && is_integer(at.old.ty))?;
            return self.rebuild_use(at, |this| Some(this.resize(at.old, new, this.extension())));
        }
        let old = self.plain(Value::Inst(id)).filter(|old| is_integer(old.ty))?;
        self.rebuild(id, |this, pointer| {
            let load = this.emit(inst.op, new, pointer);
            Some(this.resize(load, old.ty, this.extension()))
        })?;
        let (block, index) = self.position_of(id);
        self.function.blocks[block].insts.remove(index);
        Some(())
    }
}
