//! What a global tells the linker and its callers. Whatever is not known to be free to change must stay.

use super::globals::fault;
use crate::semantics::{Abi, is_library_function};
use crate::world::{Pair, Usage, is_local};
use crate::{Reason, Verdict};
use gepard_ir::{Global, GlobalId, GlobalKind, Linkage, Module, Symbol, UnnamedAddr, spell_global};

/// One global of a module.
#[derive(Clone, Copy)]
pub(super) struct Named<'m> {
    pub module: &'m Module,
    pub usage: &'m Usage,
    pub id: GlobalId,
}

impl Named<'_> {
    fn global(&self) -> &Global {
        &self.module.globals[self.id]
    }

    fn alignment(&self) -> u64 {
        Pair::alignment(self.module, self.id)
    }

    fn size(&self) -> Option<u64> {
        self.module.layout.alloc_size(&self.module.types, self.global().variable()?.ty)
    }
}

/// Whether the module need not give it to others.
pub(super) fn is_discardable(linkage: Linkage) -> bool {
    is_local(linkage) || matches!(linkage, Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally)
}

/// The fault, if the callers of a function cannot have changed with it, and would now call it wrongly.
pub(super) fn compare_abi(old: Named, new: Named) -> Option<Verdict> {
    let global = old.global();
    // A pass that emits a call of a library function gives that function the attributes that the target needs.
    if is_local(global.linkage) || is_library_function(&global.name) {
        return None;
    }
    let before = Abi::of_function(old.module, global.function()?);
    let after = Abi::of_function(new.module, new.global().function()?);
    (before != after).then(|| fault(format!("The source is called with {before}, and the target with {after}.")))
}

/// `None` if the two globals of one name are alike to the linker.
pub(super) fn compare_symbols(old: Named, new: Named) -> Option<Verdict> {
    let (before, after) = (old.global(), new.global());
    let name = || spell_global(&before.name);
    // Once a pass has removed one, a number may name another global.
    let is_numbered = before.name.parse::<u64>().is_ok();
    if before.variable().is_some() && after.variable().is_some() && !is_numbered {
        if before.thread_local.is_some() != after.thread_local.is_some() && !old.usage.is_unchanging(old.module, old.id)
        {
            return Some(fault(format!("{} is thread-local on one side only.", name())));
        }
        let is_packed = before.is_defined() && before.symbol.section.is_some() && before.align.is_some();
        if is_packed && new.alignment() > old.alignment() {
            return Some(fault(format!("{} has a section, and so may not be aligned further.", name())));
        }
    }
    let (what, _) = changes(old, new).into_iter().find(|(_, has_changed)| *has_changed)?;
    Some(Reason::LinkerInterface(what.to_owned()).into())
}

/// Each property, and whether it has changed in a way that may matter.
fn changes(old: Named, new: Named) -> [(&'static str, bool); 16] {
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
        comdat,
        sanitizers: _,
        preferred_align: _,
        attributes: _,
    } = symbol;
    let after = new.global();
    // A body that is only there to be inlined may become a declaration.
    let is_shared = !is_local(*linkage) && old.global().is_defined() == after.is_defined();
    let is_same_kind = std::mem::discriminant(kind) == std::mem::discriminant(&after.kind);
    let is_placed = is_same_kind && old.global().is_defined() == after.is_defined();
    // A hidden variable that the pass reshaped is another object.
    let is_same_object = matches!(kind, GlobalKind::Variable(_))
        && is_same_kind
        && (is_shared || old.usage.contents(old.id) == new.usage.contents(new.id));
    let is_declared = is_same_object && !old.global().is_defined();
    let is_constant = |global: &Global| global.variable().is_some_and(|variable| variable.constant);
    let is_set_outside = |global: &Global| global.variable().is_some_and(|variable| variable.externally_initialized);
    let is_mergeable = |address: &Option<UnnamedAddr>| *address == Some(UnnamedAddr::Global);
    [
        ("linkage", is_shared && *linkage != after.linkage),
        ("a declaration into a definition", !old.global().is_defined() && after.is_defined()),
        ("visibility", is_shared && *visibility != after.symbol.visibility),
        ("dso_local", is_shared && !dso_local && after.symbol.dso_local),
        ("DLL storage", is_shared && *dll_storage != after.symbol.dll_storage),
        ("unnamed_addr", is_shared && !is_mergeable(unnamed_addr) && is_mergeable(&after.unnamed_addr)),
        ("address space", is_shared && *address_space != after.address_space),
        ("thread-local storage", is_shared && *thread_local != after.thread_local),
        ("comdat", is_shared && is_same_kind && *comdat != after.symbol.comdat),
        ("section", is_placed && *section != after.symbol.section),
        ("partition", is_placed && *partition != after.symbol.partition),
        ("code model", is_placed && is_shared && *code_model != after.symbol.code_model),
        ("alignment", is_same_object && !is_declared && new.alignment() < old.alignment()),
        ("externally_initialized", is_same_object && is_set_outside(old.global()) != is_set_outside(after)),
        ("a declared size", is_declared && new.size() > old.size()),
        ("a declaration into a constant", is_declared && !is_constant(old.global()) && is_constant(after)),
    ]
}
