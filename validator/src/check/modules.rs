//! Two modules, and which of their parts must be preserved.

use super::globals::fault;
use super::lists::{Hooks, compare_lists};
use super::named::Named;
use super::symbols::{compare_abi, compare_symbols, is_discardable, judge_added, judge_loss};
use crate::semantics::{key_of, with_known_contracts};
use crate::value::Shape;
use crate::world::{Pair, Scope, Usage, is_local, named_nodes, signature, with_vscale};
use crate::{Options, Reason, Side, Unsupported, Verdict};
use gepard_ir::{ConstKind, Function, GlobalId, GlobalKind, Module, UnnamedAddr, spell_global};
use std::sync::OnceLock;

/// The name of a verdict on a whole module.
pub const MODULE: &str = "<module>";
/// The named metadata that the linker reads.
const LINKER_LISTS: [&str; 2] = ["llvm.linker.options", "llvm.dependent-libraries"];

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
    /// The constructors or the destructors changed.
    Hooks(Hooks),
}

impl Duty {
    pub(super) fn callable(&self) -> Option<Roots> {
        if let Self::Function(roots) = *self { Some(roots) } else { None }
    }
}

#[derive(Clone, Copy)]
pub enum Callee {
    Kept(Roots),
    /// The target has nothing of that name.
    Gone,
    /// Only one side has its body, or there is no telling.
    Unpaired,
}

impl Callee {
    pub fn kept(self) -> Option<Roots> {
        if let Self::Kept(ids) = self { Some(ids) } else { None }
    }
}

pub struct Modules<'m> {
    pub modules: [&'m Module; 2],
    usage: [Usage; 2],
    /// Whether the source defines a function that other modules can call.
    source_has_exports: bool,
    /// The source with the contracts of library functions, if it needs any.
    informed: OnceLock<Option<Box<Module>>>,
    /// Copies whose layouts have a `vscale`, by its logarithm.
    scaled: [OnceLock<Box<[Module; 2]>>; 32],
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
        Self::with_usage([source, target], [Usage::new(source), Usage::new(target)])
    }

    fn with_usage([source, target]: [&'m Module; 2], usage: [Usage; 2]) -> Self {
        let source_has_exports =
            source.functions().any(|(id, _)| body(source, id).is_some() && !is_local(source.globals[id].linkage));
        Self {
            modules: [source, target],
            usage,
            source_has_exports,
            informed: OnceLock::new(),
            scaled: Default::default(),
        }
    }

    /// For copies of both modules, in which each global has kept its id.
    pub(crate) fn edited<'e>(&self, source: &'e Module, target: &'e Module) -> Modules<'e> {
        Modules::with_usage([source, target], [self.usage[0].of_copy(source), self.usage[1].of_copy(target)])
    }

    pub(crate) fn are_one(&self) -> bool {
        std::ptr::eq(self.modules[0], self.modules[1])
    }

    pub(crate) fn has_constructors(&self) -> bool {
        self.usage[0].has_constructors()
    }

    pub(super) fn find(&self, side: usize, name: &str) -> Option<Named<'_>> {
        Some(self.named(side, self.usage[side].find(name)?))
    }

    pub(super) fn named(&self, side: usize, id: GlobalId) -> Named<'_> {
        Named { module: self.modules[side], usage: &self.usage[side], id }
    }

    /// In the order of the source.
    pub(crate) fn duties(&self) -> Vec<(&'m str, Duty)> {
        let [source, target] = self.modules;
        let own = source.order.iter().filter_map(|&id| Some((source.globals[id].name.as_str(), self.duty(id)?)));
        let added = target.order.iter().filter(|&&id| self.usage[0].find(&target.globals[id].name).is_none());
        let added = added.filter_map(|&id| Some((target.globals[id].name.as_str(), self.duty_of_added(id)?)));
        let listed = |module: &Module, name| {
            named_nodes(module, name).iter().map(|&node| key_of(module, node)).collect::<Vec<_>>()
        };
        let changed = LINKER_LISTS.into_iter().find(|name| listed(source, name) != listed(target, name));
        let changed = (source.asm != target.asm).then_some("module asm").or(changed);
        let changed = (source.layout.big_endian() != target.layout.big_endian()).then_some("byte order").or(changed);
        let assembly = changed.map(|what| Reason::LinkerInterface(what.to_owned()).into());
        own.chain(added).chain(assembly.map(|verdict| (MODULE, Duty::Settled(verdict)))).collect()
    }

    fn duty_of_added(&self, id: GlobalId) -> Option<Duty> {
        let global = &self.modules[1].globals[id];
        match global.variable() {
            Some(_) if global.is_reserved() => self.list_duty(&global.name),
            _ => judge_added(self.modules[0], self.named(1, id)).map(Duty::Settled),
        }
    }

    fn list_duty(&self, name: &str) -> Option<Duty> {
        match Hooks::named(name) {
            Some(hooks) => hooks.differ(self).then_some(Duty::Hooks(hooks)),
            None => compare_lists(self, name).map(Duty::Settled),
        }
    }

    /// The verdict on how the target's function is called, if that is wrong.
    pub(crate) fn abi_verdict(&self, roots: Roots) -> Option<Verdict> {
        compare_abi(self.named(0, roots[0]), self.named(1, roots[1]))
    }

    /// That on what the linker is told of a global of the source, if it is not as before.
    pub(crate) fn symbol_verdict(&self, name: &str) -> Option<Verdict> {
        let (old, new) = (self.find(0, name)?, self.find(1, name)?);
        let has_other_type = [old, new].iter().all(|it| body(it.module, it.id).is_some() && it.is_known_outside())
            && !self.signatures_agree([old.id, new.id]);
        if has_other_type {
            return Some(fault("The target has another signature than the one that other modules call.".to_owned()));
        }
        let may_be_told = || {
            self.identity_verdict(name, Named::is_held)
                .map(|_| Reason::LinkerInterface("which globals are one object".to_owned()).into())
        };
        self.identity_verdict(name, Named::is_handed_out).or_else(|| compare_symbols(old, new)).or_else(may_be_told)
    }

    /// The fault, if two globals lie in one object on one side only, and each is exported or `gets_out`.
    fn identity_verdict<'s>(&'s self, name: &str, gets_out: fn(Named<'s>) -> bool) -> Option<Verdict> {
        let object = |side, name: &str| Some(self.find(side, name)?.object()?.global());
        let is_significant = |name: &str| {
            let is_seen = |it: Named<'s>| !is_local(it.global().linkage) || gets_out(it);
            self.find(0, name).is_some_and(|it| it.global().unnamed_addr != Some(UnnamedAddr::Global) && is_seen(it))
        };
        let is_apart = |side, other: &str| matches!([name, other].map(|it| object(side, it)), [Some(a), Some(b)] if a.name != b.name);
        let differs =
            |side: usize| object(side, name).filter(|it| is_apart(1 - side, &it.name) && is_significant(&it.name));
        // Two aliases may also meet in a function that is not exported.
        let shares = |side: usize| {
            let (module, body) =
                (self.modules[side], object(side, name).filter(|it| it.name != name && it.function().is_some())?);
            let mut aliases = module
                .order
                .iter()
                .map(|&id| &module.globals[id])
                .filter(|it| matches!(it.kind, GlobalKind::Alias { .. }));
            aliases.find(|it| {
                object(side, &it.name).is_some_and(|it| it.name == body.name)
                    && is_apart(1 - side, &it.name)
                    && is_significant(&it.name)
            })
        };
        let other = (0..2).find_map(|side| differs(side).or_else(|| shares(side)));
        let other = spell_global(&other.filter(|_| is_significant(name))?.name);
        Some(fault(format!("{} and {other} are one object on one side only.", spell_global(name))))
    }

    /// Whether a variable is as large, as aligned, as writable and as shared among threads as before.
    pub(crate) fn keeps_interface(&self, roots: Roots) -> bool {
        let [old, new] = [0, 1].map(|side| self.named(side, roots[side]));
        let traits = |it: Named| (it.global().thread_local.is_some(), it.global().variable().map(|it| it.constant));
        traits(old) == traits(new) && new.alignment() >= old.alignment() && new.size() >= old.size()
    }

    fn duty(&self, id: GlobalId) -> Option<Duty> {
        let [source, target] = self.modules;
        let global = &source.globals[id];
        if global.is_reserved() && body(source, id).is_none() {
            return global.variable().and_then(|_| self.list_duty(&global.name));
        }
        let symbol_duty = || self.symbol_verdict(&global.name).map(Duty::Settled);
        if !global.is_defined() {
            return symbol_duty();
        }
        let (old, new) = (self.named(0, id), self.find(1, &global.name));
        let is_kept = |new: &Named| {
            new.global().is_defined() && (is_discardable(global.linkage) || !is_discardable(new.global().linkage))
        };
        let Some(new) = new.filter(is_kept) else { return judge_loss(old, new, target).map(Duty::Settled) };
        let (local, other) = (is_local(global.linkage), new.id);
        let is_hidden = local && (self.usage[0].is_hidden(source, id) || self.usage[1].is_hidden(target, other));
        let is_same_alias = old.is_of_kind(new) && old.contents().is_some() && old.contents() == new.contents();
        let roots = [behind_alias(source, id), behind_alias(target, other)];
        if !is_same_alias && body(source, roots[0]).is_some() && body(target, roots[1]).is_some() {
            // A module without exports is a pasted function, which is judged as if it were one.
            let is_helper = is_hidden && (self.source_has_exports || self.usage[0].is_used(id));
            return Some(if is_helper { Duty::Helper(roots) } else { Duty::Function(roots) });
        }
        let is_less_aligned = global.variable().is_some() && Some(new.alignment()) < global.align;
        // Hidden state is judged through the functions that reach it, but no pass has a reason to change a constant.
        let is_state = is_hidden && global.variable().is_some_and(|variable| !variable.constant);
        let is_changed = match (old.contents() == new.contents() && old.is_of_kind(new), local) {
            (true, true) if global.is_numbered() => {
                !self.keeps_interface([id, other]) && old.is_known_outside() && new.is_known_outside()
            }
            (true, true) => is_less_aligned || (!self.keeps_interface([id, other]) && old.is_known_outside()),
            (true, false) => !self.keeps_interface([id, other]),
            (false, _) => !is_state,
        };
        is_changed.then_some(Duty::Global([id, other])).or_else(symbol_duty)
    }

    pub(crate) fn pair(&self, options: &Options, roots: Roots, scope: Scope) -> Result<Pair<'_>, Unsupported> {
        if !self.signatures_agree(roots) {
            let line = self.modules[1].globals[roots[1]].line;
            return Err(Unsupported::new("a signature that differs from the source's".into(), Side::Target, line));
        }
        let informed = self.informed.get_or_init(|| with_known_contracts(self.modules, &self.usage).map(Box::new));
        let modules = [informed.as_deref().unwrap_or(self.modules[0]), self.modules[1]];
        let scaled = |vscale: u32| {
            self.scaled[vscale.ilog2() as usize]
                .get_or_init(|| modules.map(|it| with_vscale(it, vscale)).into())
                .each_ref()
        };
        Pair::new(scope.vscale.map_or(modules, scaled), [&self.usage[0], &self.usage[1]], roots, options.version, scope)
    }

    pub(crate) fn signatures_agree(&self, roots: Roots) -> bool {
        let outline = |side: usize| {
            let (module, function) = (self.modules[side], self.modules[side].globals[roots[side]].function()?);
            let types = function.params.iter().map(|param| param.ty).chain([function.ret]);
            let scalars = |ty| {
                Shape::new(module, ty).map(|shape| shape.leaves).map_err(|_| signature(module, [ty].into_iter(), false))
            };
            let leaves: Vec<_> = types.map(scalars).collect();
            Some((leaves, function.variadic))
        };
        outline(0) == outline(1)
    }

    /// The other functions with a body that the pair can reach.
    pub(crate) fn callees(&self, options: &Options, roots: Roots) -> Vec<Callee> {
        let Ok(pair) = self.pair(options, roots, Scope::following()) else { return vec![Callee::Unpaired] };
        let callee = |ids: [Option<GlobalId>; 2]| match [0, 1]
            .map(|side| ids[side].filter(|&id| body(self.modules[side], id).is_some()))
        {
            [None, None] => None,
            [Some(old), Some(new)] => Some(Callee::Kept([old, new])),
            _ => Some(if ids[1].is_none() { Callee::Gone } else { Callee::Unpaired }),
        };
        pair.globals.iter().filter_map(|global| callee(global.ids)).collect()
    }

    /// Whether the source's function is internal, and the loader calls it from this list.
    pub(crate) fn is_internal_hook(&self, hooks: Hooks, id: GlobalId) -> bool {
        is_local(self.modules[0].globals[id].linkage) && hooks.active(self, 0).iter().any(|hook| hook.function == id)
    }

    /// Whether the source's function is judged for more calls than it may get. That is so if its address is not plainly given
    /// out, or if the verdict on a list that changed covers it.
    pub(crate) fn may_owe_less(&self, id: GlobalId) -> bool {
        let is_covered = |hooks: Hooks| self.is_internal_hook(hooks, id) && hooks.differ(self);
        (self.usage[0].is_address_taken(id) && !self.named(0, id).is_known_outside())
            || [Hooks::Constructors, Hooks::Destructors].into_iter().any(is_covered)
    }

    /// Whether a call of the function may be taken as unknown even where calls are followed.
    pub(crate) fn may_be_opaque(&self, roots: Roots) -> bool {
        self.usage[1].is_used(roots[1]) && self.usage[1].may_be_opaque(self.modules[1], roots[1])
    }

    /// Whether the function can reach an internal variable that changes.
    pub(crate) fn has_state(&self, options: &Options, roots: Roots) -> bool {
        !self.are_one() && self.pair(options, roots, Scope::following()).is_ok_and(|pair| pair.has_state())
    }

    /// The functions that other modules may call.
    pub(crate) fn callable_functions(&self) -> Vec<Roots> {
        self.duties().iter().filter_map(|(_, duty)| duty.callable()).collect()
    }
}
