//! The top level of a module.

use super::locals::{Local, Locals};
use super::{Writer, older, put};
use crate::spelling::keywords::is_untyped_aliasee;
use crate::spelling::name::{is_number, write_metadata_name, write_name};
use crate::{
    ConstKind, DllStorage, Function, Global, GlobalId, GlobalKind, Linkage, MdId, Module, Type, UnnamedAddr, Variable,
    Visibility,
};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The numbers of everything at the top level that has no name. Nodes and groups get theirs at their first use,
/// so the text does not depend on the order of the tables.
#[derive(Default)]
pub struct Numbering {
    pub globals: FxHashMap<GlobalId, usize>,
    /// The intrinsics that stand in for debug records, with their numbers of parameters.
    pub debug_intrinsics: BTreeMap<String, usize>,
    nodes: Vec<MdId>,
    node_numbers: SecondaryMap<MdId, Option<usize>>,
    groups: FxHashMap<String, usize>,
    blocks: FxHashMap<GlobalId, FxHashMap<String, usize>>,
}

impl Numbering {
    pub fn new(module: &Module) -> Self {
        let globals = module
            .order
            .iter()
            .copied()
            .filter(|&id| module.globals[id].name.bytes().all(|byte| byte.is_ascii_digit()));
        Self { globals: globals.zip(0..).collect(), ..Self::default() }
    }

    pub fn node(&mut self, id: MdId) -> usize {
        *self.node_numbers[id].get_or_insert_with(|| {
            self.nodes.push(id);
            self.nodes.len() - 1
        })
    }

    pub fn group(&mut self, text: String) -> usize {
        let next = self.groups.len();
        *self.groups.entry(text).or_insert(next)
    }

    /// The number under which the block that a `blockaddress` names is printed, if it is printed under one.
    pub fn block(&mut self, module: &Module, global: GlobalId, label: &str) -> Option<usize> {
        let function = module.globals[global].function()?;
        let numbers = self.blocks.entry(global).or_insert_with(|| {
            let locals = Locals::new(module, function);
            let numbered = |&block| match locals.blocks[block] {
                Local::Numbered(number) => Some((function.blocks[block].name.clone()?, number as usize)),
                _ => None,
            };
            function.order.iter().filter_map(numbered).collect()
        });
        numbers.get(label).copied()
    }
}

impl Writer<'_> {
    pub(super) fn whole_module(&mut self) {
        let module = self.module;
        self.header();
        self.blank_line();
        self.type_definitions();
        self.blank_line();
        for comdat in &module.comdats {
            self.text("$");
            write_name(&mut self.out, &comdat.name);
            put!(self, " = comdat {}\n", comdat.selection);
        }
        self.blank_line();
        for &id in &module.order {
            self.global(id);
        }
        self.trailer();
        if self.out.ends_with("\n\n") {
            self.out.pop();
        }
    }

    fn blank_line(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.text("\n");
        }
    }

    fn quoted(&mut self, before: &str, string: Option<&str>, after: &str) {
        if let Some(string) = string {
            self.text(before);
            self.string(string);
            self.text(after);
        }
    }

    fn header(&mut self) {
        let module = self.module;
        self.quoted("source_filename = ", module.source_filename.as_deref(), "\n");
        self.quoted("target datalayout = ", Some(module.layout.text()).filter(|text| !text.is_empty()), "\n");
        self.quoted("target triple = ", module.triple.as_deref(), "\n");
        for asm in &module.asm {
            self.text("module asm");
            if let Some(properties) = &asm.properties {
                put!(self, "({properties})");
            }
            self.quoted(" ", Some(&asm.line), "\n");
        }
    }

    fn type_definitions(&mut self) {
        for (id, ty) in self.module.types.iter() {
            if let Type::Struct { name: Some(_), .. } | Type::Opaque(_) = ty {
                self.ty(id);
                self.text(" = type ");
                match ty {
                    Type::Struct { fields, packed, .. } => self.braces(fields, *packed, Self::ty),
                    _ => self.text("opaque"),
                }
                self.text("\n");
            }
        }
    }

    /// What was numbered on the way: declarations for debug records, attribute groups and metadata.
    fn trailer(&mut self) {
        let module = self.module;
        let Some(numbering) = &mut self.numbering else { return };
        let mut groups: Vec<_> = numbering.groups.drain().collect();
        groups.sort_by_key(|&(_, number)| number);
        for (name, params) in std::mem::take(&mut numbering.debug_intrinsics) {
            if module.find_global(&name).is_none() {
                self.blank_line();
                put!(self, "declare void @{name}({})\n", vec!["metadata"; params].join(", "));
            }
        }
        self.blank_line();
        groups.iter().for_each(|(text, number)| put!(self, "attributes #{number} = {{{text} }}\n"));
        self.blank_line();
        for (name, nodes) in &module.named_metadata {
            self.text("!");
            write_metadata_name(&mut self.out, name);
            self.text(" = !{");
            self.list(nodes.iter().copied(), Self::node_reference);
            self.text("}\n");
        }
        self.blank_line();
        for number in 0.. {
            let Some(&node) = self.numbering.as_ref().and_then(|numbering| numbering.nodes.get(number)) else { break };
            put!(self, "!{number} = ");
            self.node(&module.metadata[node]);
            self.text("\n");
        }
    }

    fn global(&mut self, id: GlobalId) {
        let global = &self.module.globals[id];
        let (keyword, ty, target) = match &global.kind {
            GlobalKind::Function(function) => return self.function(id, function),
            GlobalKind::Variable(variable) => return self.variable(id, variable),
            GlobalKind::Alias { ty, target } => ("alias ", ty, target),
            GlobalKind::IFunc { ty, resolver } => ("ifunc ", ty, resolver),
        };
        self.global_prefix(id);
        self.text(keyword);
        self.ty(*ty);
        self.text(", ");
        // LLVM reads a cast or a GEP here without a type before it.
        match &self.module.consts[*target].kind {
            ConstKind::Expr { op, .. } if is_untyped_aliasee(op.keyword()) => self.constant(*target),
            _ => self.typed_constant(*target),
        }
        self.placement(global, ", ");
        self.attachments(&global.metadata, ", ");
        self.text("\n");
    }

    fn linkage(&mut self, global: &Global) {
        // Only this keyword tells a variable's declaration from its definition.
        let spell_external = global.variable().is_some_and(|variable| variable.initializer.is_none());
        self.keyword((spell_external || global.linkage != Linkage::External).then(|| global.linkage.keyword()));
        self.keyword(global.symbol.dso_local.then_some("dso_local"));
        self.keyword(global.symbol.visibility.map(Visibility::keyword));
        self.keyword(global.symbol.dll_storage.map(DllStorage::keyword));
    }

    fn global_prefix(&mut self, id: GlobalId) {
        let global = &self.module.globals[id];
        self.global_name(id);
        self.text(" = ");
        self.linkage(global);
        self.keyword(global.thread_local.as_deref());
        self.keyword(global.unnamed_addr.map(UnnamedAddr::keyword));
    }

    fn variable(&mut self, id: GlobalId, variable: &Variable) {
        let global = &self.module.globals[id];
        self.global_prefix(id);
        if global.address_space != 0 {
            put!(self, "addrspace({}) ", global.address_space);
        }
        self.keyword(variable.externally_initialized.then_some("externally_initialized"));
        self.text(if variable.constant { "constant " } else { "global " });
        match variable.initializer {
            Some(initializer) => self.typed_constant(initializer),
            None => self.ty(variable.ty),
        }
        self.placement(global, ", ");
        self.attachments(&global.metadata, ", ");
        self.function_attributes(&global.symbol.attributes);
        self.text("\n");
    }

    fn placement(&mut self, global: &Global, separator: &str) {
        let symbol = &global.symbol;
        for (keyword, string) in
            [("section", &symbol.section), ("partition", &symbol.partition), ("code_model", &symbol.code_model)]
        {
            if let Some(string) = string {
                put!(self, "{separator}{keyword} ");
                self.string(string);
            }
        }
        symbol.sanitizers.iter().for_each(|keyword| put!(self, "{separator}{keyword}"));
        if let Some(comdat) = &symbol.comdat {
            put!(self, "{separator}comdat");
            if *comdat != global.name || is_number(comdat) {
                self.text("($");
                write_name(&mut self.out, comdat);
                self.text(")");
            }
        }
        self.align(global.align, separator);
        if let Some(align) = symbol.preferred_align {
            put!(self, "{separator}prefalign({align})");
        }
    }

    fn function(&mut self, id: GlobalId, function: &Function) {
        let global = &self.module.globals[id];
        let locals = Locals::new(self.module, function);
        self.blank_line();
        if function.is_declaration() {
            self.text("declare");
            self.attachments(&global.metadata, " ");
            self.text(" ");
            self.signature(id, &locals);
            return self.text("\n\n");
        }
        self.text("define ");
        self.signature(id, &locals);
        self.attachments(&global.metadata, " ");
        self.text(" {\n");
        for (position, &block) in function.order.iter().enumerate() {
            if position > 0 || matches!(locals.blocks[block], Local::Named(_)) {
                self.text(if position > 0 { "\n" } else { "" });
                self.bare_local(locals.blocks[block]);
                self.text(":\n");
            }
            for &inst in &function.blocks[block].insts {
                function.insts[inst].debug_records.iter().for_each(|record| self.debug_record(&locals, record));
                self.text("  ");
                self.inst(&locals, inst);
                self.text("\n");
            }
        }
        self.text("}\n\n");
    }

    fn signature(&mut self, id: GlobalId, locals: &Locals) {
        let (global, function) = (&self.module.globals[id], locals.function);
        self.linkage(global);
        self.keyword(function.convention.as_deref());
        // Attributes bring their own space.
        self.out.pop();
        self.attributes(&function.ret_attributes);
        self.text(" ");
        self.ty(function.ret);
        self.text(" ");
        self.global_name(id);
        self.text("(");
        if older::lacks_lifetime_size(self.version, &global.name, function.params.len()) {
            self.text("i64 immarg, ");
        }
        self.list(function.params.iter().zip(&locals.params), |writer, (param, &local)| {
            writer.ty(param.ty);
            writer.attributes(&param.attributes);
            if !function.is_declaration() {
                writer.text(" ");
                writer.local(local);
            }
        });
        self.close_parameters(function.variadic, function.params.len());
        if let Some(unnamed_addr) = global.unnamed_addr {
            put!(self, " {}", unnamed_addr.keyword());
        }
        self.code_address_space(global.address_space);
        self.function_attributes(&function.attributes);
        self.placement(global, " ");
        self.quoted(" gc ", function.gc.as_deref(), "");
        for (keyword, constant) in
            [(" prefix ", function.prefix), (" prologue ", function.prologue), (" personality ", function.personality)]
        {
            if let Some(constant) = constant {
                self.text(keyword);
                self.typed_constant(constant);
            }
        }
    }
}
