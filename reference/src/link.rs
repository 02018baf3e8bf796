//! What another module can tell by linking, without a run.

use gepard_ir::{ConstId, ConstKind, Global, Linkage, Module, Visibility};

pub fn is_local(global: &Global) -> bool {
    matches!(global.linkage, Linkage::Private | Linkage::Internal)
}

/// Whether other modules can count on this definition.
pub fn is_exported(global: &Global) -> bool {
    let is_kept = matches!(global.linkage, Linkage::External | Linkage::Weak | Linkage::WeakOdr | Linkage::Common);
    is_kept && global.is_defined() && !global.is_reserved()
}

/// Whether a definition that does something else may take its place.
pub fn is_replaceable(global: &Global) -> bool {
    matches!(global.linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common)
}

pub fn named<'a>(module: &'a Module, name: &str) -> Option<&'a Global> {
    module.find_global(name).map(|id| &module.globals[id])
}

/// The elements of an array such as `@llvm.used`.
pub fn listed<'a>(module: &'a Module, name: &str) -> &'a [ConstId] {
    let initializer = named(module, name).and_then(|list| list.variable()?.initializer);
    initializer.map_or(&[], |list| module.consts[list].kind.parts())
}

pub fn objection(source: &Module, target: &Module) -> Option<&'static str> {
    let is_lost = |&used: &ConstId| match source.consts[used].kind {
        ConstKind::Global(id) => named(target, &source.globals[id].name).is_none(),
        _ => false,
    };
    if ["llvm.used", "llvm.compiler.used"].iter().any(|list| listed(source, list).iter().any(is_lost)) {
        return Some("a symbol in llvm.used is gone");
    }
    source.order.iter().map(|&id| &source.globals[id]).filter(|old| is_exported(old)).find_map(|old| {
        match named(target, &old.name).filter(|new| is_exported(new)) {
            Some(new) => changed_export(old, new),
            None => Some("an exported symbol is gone"),
        }
    })
}

fn changed_export(old: &Global, new: &Global) -> Option<&'static str> {
    let is_hidden = |global: &Global| global.symbol.visibility == Some(Visibility::Hidden);
    let aligns = old.align.zip(new.align).filter(|_| old.variable().is_some());
    let has_section = old.symbol.section.is_some();
    let changes = [
        (is_replaceable(old) != is_replaceable(new), "another definition of a symbol wins"),
        (is_hidden(new) && !is_hidden(old), "an exported symbol is hidden"),
        (old.thread_local.is_some() != new.thread_local.is_some(), "only one side's symbol is thread-local"),
        (has_section && old.symbol.section != new.symbol.section, "a symbol leaves its section"),
        (aligns.is_some_and(|(old, new)| new < old), "an exported variable is less aligned"),
        (has_section && aligns.is_some_and(|(old, new)| new > old), "a variable in a section is over-aligned"),
    ];
    changes.into_iter().find_map(|(happens, what)| happens.then_some(what))
}
