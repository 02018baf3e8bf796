//! The variables named `llvm.*`, which list what a module has the linker keep or the loader run.

use super::globals::fault;
use crate::world::{Usage, definition, fingerprint};
use crate::{Reason, Verdict};
use gepard_ir::{ConstId, ConstKind, GlobalId, Module, Op, spell_global};

const USED: &str = "llvm.used";
const COMPILER_USED: &str = "llvm.compiler.used";
const CALLED: [&str; 2] = ["llvm.global_ctors", "llvm.global_dtors"];

#[derive(Clone, Copy)]
pub(super) struct Lists<'m> {
    pub module: &'m Module,
    pub usage: &'m Usage,
}

impl<'m> Lists<'m> {
    /// None if the module lacks the list.
    fn entries(self, list: &str) -> &'m [ConstId] {
        let initializer = self.usage.find(list).and_then(|id| definition(&self.module.globals[id].kind));
        initializer.map_or(&[], |id| self.module.consts[id].kind.parts())
    }

    /// The global that a pointer is, perhaps after casts.
    fn global(self, mut pointer: ConstId) -> Option<GlobalId> {
        loop {
            match &self.module.consts[pointer].kind {
                ConstKind::Global(id) => return Some(*id),
                other => pointer = *other.parts().first()?,
            }
        }
    }

    fn kept(self, list: &str) -> impl Iterator<Item = &'m str> {
        let members = self.entries(list).iter().filter_map(move |&entry| self.global(entry));
        members.map(move |id| self.module.globals[id].name.as_str())
    }

    fn does_nothing(self, id: GlobalId) -> bool {
        let first = self.module.globals[id].function().and_then(|function| function.instructions().next());
        first.is_some_and(|(_, inst)| matches!(inst.op, Op::Ret))
    }

    /// The entries whose functions do something. Their order in the list has no meaning.
    fn called(self, list: &str) -> Vec<u64> {
        let is_active = |entry: &&ConstId| {
            let function = self.module.consts[**entry].kind.parts().get(1).and_then(|&pointer| self.global(pointer));
            function.is_some_and(|id| !self.does_nothing(id))
        };
        let mut keys: Vec<u64> =
            self.entries(list).iter().filter(is_active).map(|&entry| fingerprint(self.module, entry).0).collect();
        keys.sort_unstable();
        keys
    }
}

/// `None` if the target's `list` asks for all that the source's does, and runs nothing else.
pub(super) fn compare_lists(list: &str, old: Lists, new: Lists) -> Option<Verdict> {
    if CALLED.contains(&list) {
        return (old.called(list) != new.called(list)).then(|| Reason::ConstructorsDiffer.into());
    }
    let differs = if [USED, COMPILER_USED].contains(&list) {
        if let Some(lost) = old.kept(list).find(|name| new.usage.find(name).is_none()) {
            return Some(fault(format!("The target lacks {}, which @{list} says to keep.", spell_global(lost))));
        }
        let listed: std::collections::HashSet<&str> = new.kept(list).chain(new.kept(USED)).collect();
        old.kept(list).any(|name| !listed.contains(name))
    } else {
        let contents = |lists: Lists| lists.usage.contents(lists.usage.find(list)?);
        contents(old) != contents(new)
    };
    differs.then(|| Reason::LinkerInterface(spell_global(list)).into())
}
