//! Two modules, and which of their parts must be preserved.

use super::globals::fault;
use super::lists::{Lists, compare_lists};
use super::symbols::{Named, compare_abi, compare_symbols, is_discardable};
use crate::value::Shape;
use crate::world::{Pair, Scope, Usage, definition, is_local};
use crate::{Options, Reason, Side, Unsupported, Verdict};
use gepard_ir::{ConstKind, Function, GlobalId, GlobalKind, Module};

/// The name of a verdict on a whole module.
pub const MODULE: &str = "<module>";

/// A function or a variable of the source, and the target's of the same name.
pub type Roots = [GlobalId; 2];

/// What the target owes for one global of the source.
pub enum Duty {
    /// It is plain that the target falls short, or that there is no telling.
    Settled(Verdict),
    Function(Roots),
    /// An internal function, which owes only what its callers need.
    Helper(Roots),
    /// A variable or an alias that changed.
    Global(Roots),
}

pub struct Modules<'m> {
    pub modules: [&'m Module; 2],
    usage: [Usage; 2],
    /// Whether the source defines a function that other modules can call.
    source_has_exports: bool,
}

fn body(module: &Module, id: GlobalId) -> Option<&Function> {
    module.globals[id].function().filter(|function| !function.is_declaration())
}

/// The function that an alias stands for, or else the global itself.
fn behind_alias(module: &Module, id: GlobalId) -> GlobalId {
    let GlobalKind::Alias { target, .. } = module.globals[id].kind else { return id };
    match module.consts[target].kind {
        ConstKind::Global(function) if body(module, function).is_some() => function,
        _ => id,
    }
}

impl<'m> Modules<'m> {
    pub fn new(source: &'m Module, target: &'m Module) -> Self {
        let source_has_exports =
            source.functions().any(|(id, _)| body(source, id).is_some() && !is_local(source.globals[id].linkage));
        Self { modules: [source, target], usage: [Usage::new(source), Usage::new(target)], source_has_exports }
    }

    pub(crate) fn are_one(&self) -> bool {
        std::ptr::eq(self.modules[0], self.modules[1])
    }

    pub(crate) fn has_constructors(&self) -> bool {
        self.usage[0].has_constructors()
    }

    /// In the order of the source.
    pub(crate) fn duties(&self) -> Vec<(&'m str, Duty)> {
        let [source, target] = self.modules;
        let own = source.order.iter().filter_map(|&id| Some((source.globals[id].name.as_str(), self.duty(id)?)));
        let added = target.order.iter().map(|&id| &target.globals[id]).filter(|global| global.is_reserved());
        let added = added.filter(|global| global.variable().is_some() && self.usage[0].find(&global.name).is_none());
        let added = added.filter_map(|global| Some((global.name.as_str(), self.list_duty(&global.name)?)));
        let assembly = (source.asm != target.asm).then(|| Reason::LinkerInterface("module asm".to_owned()).into());
        own.chain(added).chain(assembly.map(|verdict| (MODULE, Duty::Settled(verdict)))).collect()
    }

    fn list_duty(&self, name: &str) -> Option<Duty> {
        let [old, new] = [0, 1].map(|side| Lists { module: self.modules[side], usage: &self.usage[side] });
        compare_lists(name, old, new).map(Duty::Settled)
    }

    fn named(&self, ids: Roots) -> [Named<'_>; 2] {
        [0, 1].map(|side| Named { module: self.modules[side], usage: &self.usage[side], id: ids[side] })
    }

    /// The verdict on how the target's function is called, if that is wrong.
    pub(crate) fn abi_verdict(&self, roots: Roots) -> Option<Verdict> {
        let [old, new] = self.named(roots);
        compare_abi(old, new)
    }

    /// That on what the linker is told of a global of the source, if it is not as before.
    pub(crate) fn symbol_verdict(&self, id: GlobalId) -> Option<Verdict> {
        let [old, new] = self.named([id, self.usage[1].find(&self.modules[0].globals[id].name)?]);
        compare_symbols(old, new)
    }

    fn duty(&self, id: GlobalId) -> Option<Duty> {
        let [source, target] = self.modules;
        let global = &source.globals[id];
        if global.is_reserved() && body(source, id).is_none() {
            return global.variable().and_then(|_| self.list_duty(&global.name));
        }
        let symbol_duty = || self.symbol_verdict(id).map(Duty::Settled);
        if !global.is_defined() {
            return symbol_duty();
        }
        let local = is_local(global.linkage);
        let defined =
            |other: &GlobalId| body(target, *other).is_some() || definition(&target.globals[*other].kind).is_some();
        let may_go = is_discardable(global.linkage);
        let is_reachable = |other: &GlobalId| may_go || !is_discardable(target.globals[*other].linkage);
        let Some(other) = self.usage[1].find(&global.name).filter(defined).filter(is_reachable) else {
            let loss = || fault(format!("The target does not export @{}, which other modules may use.", global.name));
            return (!may_go).then(loss).map(Duty::Settled);
        };
        let is_hidden = local && (self.usage[0].is_hidden(source, id) || self.usage[1].is_hidden(target, other));
        let roots = [id, behind_alias(target, other)];
        if body(source, id).is_some() && body(target, roots[1]).is_some() {
            // A module without exports is a pasted function, which is judged as if it were one.
            let is_helper = is_hidden && (self.source_has_exports || self.usage[0].is_used(id));
            return Some(if is_helper { Duty::Helper(roots) } else { Duty::Function(roots) });
        }
        let is_constant =
            |module: &Module, id: GlobalId| module.globals[id].variable().map(|variable| variable.constant);
        let keeps_interface = global.thread_local.is_some() == target.globals[other].thread_local.is_some()
            && is_constant(source, id) == is_constant(target, other)
            && Pair::alignment(target, other) >= Pair::alignment(source, id);
        let unchanged = self.usage[0].contents(id) == self.usage[1].contents(other) && (local || keeps_interface);
        // Hidden state is judged through the functions that reach it, but no pass has a reason to change a constant.
        let is_state = is_hidden && is_constant(source, id) == Some(false);
        (!unchanged && !is_state).then_some(Duty::Global([id, other])).or_else(symbol_duty)
    }

    pub(crate) fn pair(&self, options: &Options, roots: Roots, scope: Scope) -> Result<Pair<'_>, Unsupported> {
        if !self.signatures_agree(roots) {
            let line = self.modules[1].globals[roots[1]].line;
            return Err(Unsupported::new("a signature that differs from the source's".into(), Side::Target, line));
        }
        Pair::new(self.modules, [&self.usage[0], &self.usage[1]], roots, options.version, scope)
    }

    pub(crate) fn signatures_agree(&self, roots: Roots) -> bool {
        let signature = |side: usize| {
            let (module, function) = (self.modules[side], self.modules[side].globals[roots[side]].function()?);
            let types = function.params.iter().map(|param| param.ty).chain([function.ret]);
            let leaves: Vec<_> = types.map(|ty| Shape::new(module, ty).ok().map(|shape| shape.leaves)).collect();
            Some((leaves, function.variadic))
        };
        signature(0) == signature(1)
    }

    /// The other functions with a body that the pair can reach; `None` for one that only one side defines.
    pub(crate) fn callees(&self, options: &Options, roots: Roots) -> Vec<Option<Roots>> {
        let Ok(pair) = self.pair(options, roots, Scope::following()) else { return Vec::new() };
        let bodies = pair
            .globals
            .iter()
            .map(|global| [0, 1].map(|side| global.ids[side].filter(|&id| body(self.modules[side], id).is_some())));
        bodies.filter(|ids| *ids != [None; 2]).map(|ids| Some([ids[0]?, ids[1]?])).collect()
    }

    /// Whether the function can reach an internal variable that changes.
    pub(crate) fn has_state(&self, options: &Options, roots: Roots) -> bool {
        !self.are_one() && self.pair(options, roots, Scope::following()).is_ok_and(|pair| pair.has_state())
    }

    /// The functions through which other modules can change such a variable.
    pub(crate) fn stateful_functions(&self, options: &Options) -> Vec<Roots> {
        let functions = self.duties().into_iter().filter_map(|(_, duty)| match duty {
            Duty::Function(roots) => Some(roots),
            _ => None,
        });
        functions.filter(|&roots| self.has_state(options, roots)).collect()
    }
}
