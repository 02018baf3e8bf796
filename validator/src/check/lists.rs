//! The variables named `llvm.*`, which list what a module has the linker keep or the loader run.

use super::globals::fault;
use super::modules::Modules;
use super::named::{Named, global_behind};
use super::symbols::is_discardable;
use crate::world::{Pair, definition, fingerprint};
use crate::{Reason, Verdict};
use gepard_ir::{AttributeKind, ConstId, ConstKind, GlobalId, Module, Op, spell_global};
use serde::{Deserialize, Serialize};

const USED: &str = "llvm.used";
const COMPILER_USED: &str = "llvm.compiler.used";

/// A list of functions that the loader calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hooks {
    Constructors,
    Destructors,
}

/// One entry of such a list.
#[derive(Clone, Copy)]
pub struct Hook<'m> {
    /// Those of a lower rank run first.
    pub rank: i64,
    pub function: GlobalId,
    pub name: &'m str,
    /// The fingerprint of the global without which it does not run.
    pub data: Option<u64>,
}

impl Hook<'_> {
    pub fn is_like(&self, other: &Self) -> bool {
        (self.rank, self.name, self.data) == (other.rank, other.name, other.data)
    }
}

/// None if the module lacks the list.
fn entries(list: Option<Named<'_>>) -> impl Iterator<Item = (&Module, ConstId)> {
    let parts = list.and_then(|list| Some((list.module, definition(&list.global().kind)?)));
    parts.into_iter().flat_map(|(module, id)| module.consts[id].kind.parts().iter().map(move |&entry| (module, entry)))
}

impl Hooks {
    pub fn name(self) -> &'static str {
        match self {
            Self::Constructors => "llvm.global_ctors",
            Self::Destructors => "llvm.global_dtors",
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::Constructors, Self::Destructors].into_iter().find(|hooks| hooks.name() == name)
    }

    /// The entries whose functions do something, by rank.
    pub(super) fn active<'m>(self, modules: &'m Modules, side: usize) -> Vec<Hook<'m>> {
        let hook = |(module, entry): (&'m Module, ConstId)| {
            let [priority, function, rest @ ..] = module.consts[entry].kind.parts() else { return None };
            let ConstKind::Int(priority) = &module.consts[*priority].kind else { return None };
            let (priority, function) = (i64::try_from(priority.to_u64()?).ok()?, global_behind(module, *function)?);
            let body = Pair::exact_definition(module, function).and_then(|global| global.function());
            let first =
                body.filter(|it| !it.attributes.has(AttributeKind::NoReturn)).and_then(|it| it.instructions().next());
            let data = rest.first().filter(|&&data| global_behind(module, data).is_some());
            first.is_none_or(|(_, inst)| inst.op != Op::Ret).then(|| Hook {
                rank: if self == Self::Constructors { priority } else { -priority },
                function,
                name: &module.globals[function].name,
                data: data.map(|&data| fingerprint(module, data).0),
            })
        };
        let mut hooks: Vec<Hook> = entries(modules.find(side, self.name())).filter_map(hook).collect();
        // The order of one rank has no meaning.
        hooks.sort_by_key(|hook| (hook.rank, hook.name, hook.data));
        hooks
    }

    pub(super) fn differ(self, modules: &Modules) -> bool {
        let [old, new] = [0, 1].map(|side| self.active(modules, side));
        old.len() != new.len() || old.iter().zip(&new).any(|(old, new)| !old.is_like(new))
    }
}

fn kept<'m>(modules: &'m Modules, side: usize, list: &str) -> impl Iterator<Item = &'m gepard_ir::Global> {
    entries(modules.find(side, list)).filter_map(|(module, entry)| Some(&module.globals[global_behind(module, entry)?]))
}

/// Whether the source says that something which it cannot see refers to the global.
pub(super) fn is_kept(modules: &Modules, name: &str) -> bool {
    kept(modules, 0, USED).any(|global| global.name == name)
}

/// `None` if the target's `list`, which has no hooks, asks for all that the source's does.
pub(super) fn compare_lists(modules: &Modules, list: &str) -> Option<Verdict> {
    let differs = || Reason::LinkerInterface(spell_global(list)).into();
    if ![USED, COMPILER_USED].contains(&list) {
        let contents = |side| modules.find(side, list).map(|list| list.usage.contents(list.id));
        return (contents(0) != contents(1)).then(differs);
    }
    let listed = kept(modules, 1, list).chain(kept(modules, 1, USED));
    let listed: std::collections::HashSet<&str> = listed.map(|global| global.name.as_str()).collect();
    let unlisted: Vec<_> = kept(modules, 0, list).filter(|global| !listed.contains(global.name.as_str())).collect();
    let may_be_lost = |name: &str| modules.find(1, name).is_none_or(|it| is_discardable(it.global().linkage));
    match unlisted.iter().find(|global| may_be_lost(&global.name)) {
        Some(lost) => {
            Some(fault(format!("The target may lose {}, which @{list} says to keep.", spell_global(&lost.name))))
        }
        None => (!unlisted.is_empty()).then(differs),
    }
}
