//! Renaming what nothing outside the module can name.

use crate::{ConstKind, Function, GlobalId, Linkage, Module, Type, Types, Version};
use rustc_hash::FxHashSet;

impl Module {
    /// Gives short, regular names to parameters (`%a0`), values (`%v0`), blocks (`%entry`, `%bb1`), struct types
    /// (`%T0`) and private or internal globals (`@g0`, `@f1`). All ids stay as they are.
    pub fn tidy_names(&mut self) {
        self.rename_locals(|prefix, number| {
            Some(if (prefix, number) == ("bb", 0) { "entry".to_owned() } else { format!("{prefix}{number}") })
        });
        self.tidy_globals();
        self.tidy_types();
    }

    /// The text without the names of values and blocks and without the source's file name, so that two modules
    /// that differ only in those compare equal.
    pub fn canonical_text(&self) -> String {
        let mut module = self.clone();
        module.source_filename = None;
        module.rename_locals(|_, _| None);
        module.print(Version::DEFAULT)
    }

    fn rename_locals(&mut self, name: impl Fn(&str, usize) -> Option<String>) {
        let labelled = self.functions_with_block_addresses();
        for (id, global) in self.globals.iter_mut() {
            let Some(Function { params, order, blocks, insts, .. }) = global.function_mut() else { continue };
            for (number, param) in params.iter_mut().enumerate() {
                param.name = name("a", number);
            }
            let values = order.iter().flat_map(|&block| &blocks[block].insts);
            let values: Vec<_> = values.filter(|&&inst| self.types[insts[inst].ty] != Type::Void).collect();
            for (number, &inst) in values.into_iter().enumerate() {
                insts[inst].name = name("v", number);
            }
            if !labelled.contains(&id) {
                for (number, &block) in order.iter().enumerate() {
                    blocks[block].name = name("bb", number);
                }
            }
        }
    }

    /// A `blockaddress` finds its block by name.
    fn functions_with_block_addresses(&self) -> FxHashSet<GlobalId> {
        let addresses =
            self.consts.iter().filter(|(_, constant)| matches!(constant.kind, ConstKind::Other { label: Some(_), .. }));
        let functions = addresses.flat_map(|(_, address)| address.kind.parts());
        functions
            .filter_map(|&function| match self.consts[function].kind {
                ConstKind::Global(global) => Some(global),
                _ => None,
            })
            .collect()
    }

    fn tidy_globals(&mut self) {
        let (local, fixed): (Vec<_>, Vec<_>) = self.order.iter().partition(|&&id| {
            let global = &self.globals[id];
            // Assembly and comdats refer to a global by its name.
            matches!(global.linkage, Linkage::Private | Linkage::Internal)
                && global.symbol.comdat.is_none()
                && !global.is_reserved()
                && self.asm.is_empty()
        });
        let taken: FxHashSet<String> = fixed.into_iter().map(|id| self.globals[id].name.clone()).collect();
        let mut numbers = 0_usize..;
        for id in local {
            let global = &mut self.globals[id];
            let prefix = if global.function().is_some() { 'f' } else { 'g' };
            global.name = numbers
                .by_ref()
                .map(|number| format!("{prefix}{number}"))
                .find(|name| !taken.contains(name))
                .unwrap_or_default();
        }
    }

    fn tidy_types(&mut self) {
        if self.types.has_names_in_text() {
            return;
        }
        // The same types in the same order get the same ids.
        let mut types = Types::default();
        let mut count = 0;
        for (_, ty) in self.types.iter() {
            let mut ty = ty.clone();
            if let Type::Struct { name: Some(name), .. } | Type::Opaque(name) = &mut ty {
                *name = format!("T{count}");
                count += 1;
            }
            types.intern(ty);
        }
        self.types = types;
    }
}

impl Types {
    /// Whether a target type, which is held as text, may name a struct.
    pub(super) fn has_names_in_text(&self) -> bool {
        self.iter().any(|(_, ty)| matches!(ty, Type::Target(text) if text.contains('%')))
    }
}
