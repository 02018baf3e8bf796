//! What a global tells the linker and its callers. Whatever is not known to be free to change must stay.

use super::globals::fault;
use super::named::Named;
use crate::semantics::{Abi, is_library_function, key_of};
use crate::term::Key;
use crate::world::{fingerprint, is_constant, is_local, module_flag};
use crate::{Reason, Verdict};
use gepard_ir::{
    Attribute, Attributes, DllStorage, Global, GlobalId, GlobalKind, Linkage, MetadataKind, Module, Symbol,
    UnnamedAddr, Visibility, spell_global,
};

/// Whether the module need not give it to others.
pub(super) fn is_discardable(linkage: Linkage) -> bool {
    is_local(linkage) || matches!(linkage, Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally)
}

/// The fault, if the callers of a function cannot have changed with it, and would now call it wrongly.
pub(super) fn compare_abi(old: Named, new: Named) -> Option<Verdict> {
    let global = old.global();
    let before = Abi::of_function(old.module, global.function()?);
    let after = Abi::of_function(new.module, new.global().function()?);
    // A pass that emits a call of a library function gives that function the attributes that the target needs.
    let matters = || !is_library_function(&global.name) && old.is_known_outside() && new.is_known_outside();
    (before != after && matters())
        .then(|| fault(format!("The source is called with {before}, and the target with {after}.")))
}

/// `None` if the target may do without this definition of the source. `rest` is what it has of that name.
pub(super) fn judge_loss(old: Named, rest: Option<Named>, target: &Module) -> Option<Verdict> {
    let (global, name) = (old.global(), spell_global(&old.global().name));
    if !is_discardable(global.linkage) {
        return Some(fault(format!("The target does not export {name}, which other modules may use.")));
    }
    if rest.is_some_and(Named::is_used) && global.linkage != Linkage::AvailableExternally {
        return Some(match global.is_numbered() {
            true => Reason::LinkerInterface("linkage".to_owned()).into(),
            false => fault(format!("The target still uses {name}, which no other module need define.")),
        });
    }
    // The linker may take the rest of the group from here, and drop another module's whole one.
    let comdat = old.object()?.global().symbol.comdat.as_ref().filter(|_| !is_local(global.linkage))?;
    let is_member = |id: &GlobalId| target.globals[*id].symbol.comdat.as_ref() == Some(comdat);
    target.order.iter().any(is_member).then(|| Reason::LinkerInterface("comdat".to_owned()).into())
}

/// `None` if a global that only the target has means nothing until it is used. The loader or other code may walk a
/// section.
pub(super) fn judge_added(source: &Module, new: Named) -> Option<Verdict> {
    let global = new.global();
    // It goes with its comdat, whose other definitions do not have it.
    if source.comdats.iter().any(|it| Some(&it.name) == global.symbol.comdat.as_ref())
        && new.is_used()
        && !new.global().is_numbered()
    {
        return Some(Reason::LinkerInterface("comdat".to_owned()).into());
    }
    let is_kept = !is_discardable(global.linkage) || new.usage.is_address_taken(new.id);
    let is_in_section = global.is_defined() && global.variable().is_some() && global.symbol.section.is_some();
    (is_in_section && is_kept && !new.global().is_numbered())
        .then(|| Reason::LinkerInterface("section".to_owned()).into())
}

/// `None` if the two globals of one name are alike to the linker.
pub(super) fn compare_symbols(old: Named, new: Named) -> Option<Verdict> {
    if let Some((_, harm)) = breaches(old, new).into_iter().find(|(applies, _)| *applies && !old.global().is_numbered())
    {
        return Some(fault(format!("{} {harm}.", spell_global(&old.global().name))));
    }
    let (what, _) = changes(old, new).into_iter().find(|(_, has_changed)| *has_changed)?;
    Some(Reason::LinkerInterface(what.to_owned()).into())
}

/// Each change that some other module is sure to notice, and whether it was made.
fn breaches(old: Named, new: Named) -> [(bool, &'static str); 17] {
    use Linkage::*;
    let (before, after) = (old.global(), new.global());
    let (was, is) = (before.linkage, after.linkage);
    let are_variables = before.variable().is_some() && after.variable().is_some();
    let are_defined = before.is_defined() && after.is_defined();
    let is_exported = are_defined && !is_discardable(was);
    let are_declared = !before.is_defined() && !after.is_defined();
    let is_imported = are_declared && new.is_used();
    let is_linked = is_exported || is_imported;
    let is_replaceable = |linkage| matches!(linkage, Weak | LinkOnce | Common);
    let is_merged = |linkage| is_replaceable(linkage) || matches!(linkage, WeakOdr | LinkOnceOdr | AvailableExternally);
    let is_placed_elsewhere = are_variables && (are_declared || (are_defined && is_merged(was)));
    let is_hidden = |global: &Global| global.symbol.visibility == Some(Visibility::Hidden);
    let is_mergeable = |global: &Global| global.unnamed_addr == Some(UnnamedAddr::Global);
    let is_dll_export = |global: &Global| global.symbol.dll_storage == Some(DllStorage::Export);
    let has_section = are_defined && before.symbol.section.is_some();
    let is_same_kind = old.is_of_kind(new);
    [
        (
            are_variables
                && before.thread_local.is_some() != after.thread_local.is_some()
                && (!is_local(was) || !old.usage.is_unchanging(old.module, old.id)),
            "is thread-local on one side only",
        ),
        (
            are_variables && has_section && before.align.is_some() && new.alignment() > old.alignment(),
            "has a section, and so may not be aligned further",
        ),
        (
            has_section && is_same_kind && is_exported && before.symbol.section != after.symbol.section,
            "leaves its section, where other code may look for it",
        ),
        (
            are_defined && is_replaceable(was) && !is_replaceable(is),
            "can no longer be replaced by another module's definition",
        ),
        (
            after.is_defined() && is == External && (is_merged(was) || !before.is_defined()),
            "now clashes with another module's definition",
        ),
        (
            are_defined
                && is_same_kind
                && is == External
                && before.symbol.comdat.is_some()
                && after.symbol.comdat.is_none(),
            "leaves its comdat, and so clashes with another module's definition",
        ),
        (
            is_local(was) && is_merged(is) && new.is_used(),
            "was internal, and may now be replaced by another module's global of that name",
        ),
        (
            is_merged(was) && is_local(is) && are_variables && !is_constant(before) && new.is_used(),
            "is no longer shared with the other modules that define it",
        ),
        (
            before.thread_local.is_some()
                && new.alignment() > old.alignment()
                && module_flag(old.module, "MaxTLSAlign").is_some_and(|bits| bits > 0 && new.alignment() > bits / 8),
            "is aligned further than MaxTLSAlign allows",
        ),
        (is_imported && was == ExternWeak && is == External, "may be absent, and the target needs it"),
        (
            is_linked && !is_hidden(before) && is_hidden(after),
            "becomes hidden, so it cannot be linked across libraries",
        ),
        (is_exported && is_dll_export(before) && !is_dll_export(after), "is no longer exported from its DLL"),
        (
            is_exported && !is_mergeable(before) && is_mergeable(after),
            "becomes unnamed_addr, although other modules may compare its address",
        ),
        (is_linked && before.address_space != after.address_space, "moves to another address space"),
        (
            is_imported && !is_constant(before) && is_constant(after),
            "becomes constant, although the module that defines it may write it",
        ),
        (
            is_placed_elsewhere && (new.size() > old.size().or(new.size()) || after.align > Some(old.alignment()))
                || is_imported && after.function().is_some() && after.align > before.align.or(Some(1)),
            "becomes larger or more aligned than another module's definition need be",
        ),
        (
            is_exported && after.function().is_some() && is_same_kind && after.align < before.align,
            "becomes less aligned",
        ),
    ]
}

/// Each property, and whether it has changed in a way that may matter.
fn changes(old: Named, new: Named) -> [(&'static str, bool); 24] {
    // Nothing is left out with `..`, so that a new field must be placed.
    let Global {
        name: _,
        kind,
        linkage,
        unnamed_addr,
        address_space,
        align: _,
        thread_local,
        symbol,
        metadata: _,
        line: _,
    } = old.global();
    let Symbol {
        dso_local,
        visibility,
        dll_storage,
        section,
        partition,
        code_model,
        comdat: _,
        sanitizers: _,
        preferred_align: _,
        attributes,
    } = symbol;
    let after = new.global();
    // A body that is only there to be inlined may become a declaration.
    let is_shared = !is_local(*linkage) && old.global().is_defined() == after.is_defined();
    let is_same_kind = old.is_of_kind(new);
    let is_placed = is_same_kind && old.global().is_defined() == after.is_defined();
    // A hidden variable that the pass reshaped is another object.
    let is_same_object =
        matches!(kind, GlobalKind::Variable(_)) && is_same_kind && (is_shared || old.contents() == new.contents());
    let is_declared = is_same_object && !old.global().is_defined();
    let is_taken = new.usage.is_address_taken(new.id);
    let is_set_outside = |global: &Global| global.variable().is_some_and(|variable| variable.externally_initialized);
    let is_thread_local = thread_local.is_some() && after.thread_local.is_some();
    let is_mergeable = |address: &Option<UnnamedAddr>| *address == Some(UnnamedAddr::Global);
    [
        ("linkage", (is_shared || (is_local(*linkage) && !is_local(after.linkage))) && *linkage != after.linkage),
        ("a declaration into a definition", !old.global().is_defined() && after.is_defined()),
        ("visibility", is_shared && *visibility != after.symbol.visibility),
        ("dso_local", is_shared && !dso_local && after.symbol.dso_local),
        ("DLL storage", is_shared && *dll_storage != after.symbol.dll_storage),
        (
            "unnamed_addr",
            !is_mergeable(unnamed_addr)
                && (is_shared && is_mergeable(&after.unnamed_addr)
                    || is_taken && *unnamed_addr != after.unnamed_addr && after.unnamed_addr.is_some()),
        ),
        (
            "the attributes of a function that is called through a pointer",
            is_taken && new.usage.calls_indirectly && is_redeclared(old, new),
        ),
        ("address space", is_shared && *address_space != after.address_space),
        ("thread-local storage", (is_shared || is_thread_local) && *thread_local != after.thread_local),
        ("comdat", (is_shared || after.symbol.comdat.is_some()) && is_same_kind && old.comdat() != new.comdat()),
        ("section", is_placed && *section != after.symbol.section),
        ("partition", is_placed && *partition != after.symbol.partition),
        ("code model", is_placed && is_shared && *code_model != after.symbol.code_model),
        ("alignment", is_same_object && !is_declared && new.alignment() < old.alignment()),
        (
            "a function's alignment",
            is_same_kind && is_taken && after.function().is_some() && after.align < old.global().align,
        ),
        ("a function into an alias", loses_place(old, new)),
        ("the size of a variable in a section", is_placed && section.is_some() && old.size() != new.size()),
        ("the length of an appended array", *linkage == Linkage::Appending && old.size() != new.size()),
        ("externally_initialized", is_same_object && is_set_outside(old.global()) != is_set_outside(after)),
        ("a variable's attributes", is_same_object && *attributes != after.symbol.attributes),
        ("prefix data or a garbage collector", is_placed && layout_of_code(old) != layout_of_code(new)),
        ("metadata", is_placed && has_other_metadata(old, new)),
        ("a declared size", is_declared && new.size() > old.size()),
        ("a declaration into a constant", is_declared && !is_constant(old.global()) && is_constant(after)),
    ]
}

/// Whether a function that is an alias on either side now lies where it may not.
fn loses_place(named: Named, new: Named) -> bool {
    let (Some(old), Some(object)) = (named.object(), new.object()) else { return false };
    let (before, is_alias) = (named.global(), old.id != named.id);
    if old.global().function().is_none() || (!is_alias && object.id == new.id) || (is_alias && is_local(before.linkage))
    {
        return false;
    }
    let is_significant = is_local(before.linkage)
        && old.usage.is_address_taken(old.id)
        && before.unnamed_addr != Some(UnnamedAddr::Global);
    (is_significant && old.usage.find(&object.global().name).is_some())
        // A definition that is merged anyway may leave its comdat.
        || (object.comdat() != old.comdat() && (object.comdat().is_some() || before.linkage == Linkage::External))
        || object.global().align < old.global().align
        || object.global().symbol.section != old.global().symbol.section
        || layout_of_code(object) != layout_of_code(old)
}

/// Whether it has gained a promise, or tells the linker something else.
fn has_other_metadata(old: Named, new: Named) -> bool {
    use MetadataKind::*;
    let lacks = |[has, other]: [Named; 2], kinds: &[MetadataKind]| {
        let keys = |named: Named| {
            let listed = named.global().metadata.iter().filter(|it| kinds.contains(&it.kind));
            listed.map(|it| key_of(named.module, it.node).named(it.kind.as_str())).collect::<Vec<_>>()
        };
        keys(has).iter().any(|key| !keys(other).contains(key))
    };
    let for_linker = [AbsoluteSymbol, Associated, Exclude, ImplicitRef, KcfiType];
    lacks([new, old], &[Callback, Type]) || lacks([new, old], &for_linker) || lacks([old, new], &for_linker)
}

/// Whether a declaration has other attributes. The function that calls it need not be one that names it.
fn is_redeclared(old: Named, new: Named) -> bool {
    let promises = |named: Named| {
        let function = named.global().function().filter(|it| it.is_declaration())?;
        let values = function.params.iter().map(|it| &it.attributes).chain([&function.ret_attributes]);
        let untyped = |list: &Attributes| {
            list.0.iter().filter(|it| !matches!(it, Attribute::Type(..))).cloned().collect::<Vec<_>>()
        };
        Some(values.chain([&function.attributes]).map(untyped).collect::<Vec<_>>())
    };
    let is_new = |(old, new): (&Vec<Attribute>, &Vec<Attribute>)| new.iter().any(|it| !old.contains(it));
    !is_library_function(&old.global().name)
        && promises(old).zip(promises(new)).is_some_and(|(old, new)| old.iter().zip(&new).any(is_new))
}

/// What lies before a function's code, and who walks its frames.
fn layout_of_code(named: Named<'_>) -> Option<(Option<Key>, Option<&str>)> {
    let function = named.global().function()?;
    Some((function.prefix.map(|prefix| fingerprint(named.module, prefix)), function.gc.as_deref()))
}
