//! Constants whose addresses mean nothing may become one. If we merge them in the source too, both sides have the same
//! objects.

use super::modules::Modules;
use super::named::Named;
use crate::world::is_local;
use gepard_ir::{ConstKind, Global, GlobalKind, Module, UnnamedAddr};

fn is_mergeable(named: Named) -> bool {
    let global = named.global();
    let is_plain = global.symbol.section.is_none() && global.thread_local.is_none() && !named.global().is_numbered();
    let is_constant = global.variable().is_some_and(|variable| variable.constant);
    is_plain && is_constant && crate::world::Pair::exact_definition(named.module, named.id).is_some()
}

/// The source, in which each internal constant that the target lacks is an alias of an equal one that it has. `None` if
/// there is no such constant.
pub(super) fn merged_source(modules: &Modules) -> Option<Module> {
    let source = modules.modules[0];
    let constants = source.order.iter().map(|&id| modules.named(0, id)).filter(|&named| is_mergeable(named));
    let (mut kept, lost): (Vec<Named>, Vec<Named>) =
        constants.partition(|it| modules.find(1, &it.global().name).is_some());
    let is_unnamed = |named: Named| named.global().unnamed_addr == Some(UnnamedAddr::Global);
    let mut merged = None;
    for old in lost.into_iter().filter(|old| is_local(old.global().linkage) && old.usage.is_used(old.id)) {
        let takes_it = |kept: &Named| {
            let serves = |new: Named| new.alignment() >= old.alignment() && (is_unnamed(old) || !is_unnamed(new));
            let is_alike =
                kept.contents() == old.contents() && kept.global().address_space == old.global().address_space;
            is_alike
                && modules.find(1, &kept.global().name).is_some_and(serves)
                && (is_unnamed(old) || is_unnamed(*kept))
        };
        let Some(index) = kept.iter().position(takes_it) else { continue };
        // Two significant addresses never become one.
        let into = if is_unnamed(old) { kept[index] } else { kept.remove(index) };
        let (module, global): (&mut Module, _) = (merged.get_or_insert_with(|| source.clone()), old.global());
        let pointer = module.types.ptr(global.address_space);
        let target = module.consts.intern(pointer, ConstKind::Global(into.id));
        module.globals[old.id] =
            Global { kind: GlobalKind::Alias { ty: global.variable()?.ty, target }, ..global.clone() };
    }
    merged
}
