//! What can be settled only once the whole text is read.

use super::attribute::{group_of, without_repeats};
use super::{Parser, Result, Token, upgrade};
use crate::{
    Attribute, AttributeKind, Attributes, ConstKind, Function, Global, GlobalId, GlobalKind, Inst, Intrinsic, Type,
    TypeId, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::take;

impl Parser<'_> {
    pub(super) fn finish(&mut self) -> Result<()> {
        self.declare_intrinsics();
        self.check_references(|_| false)?;
        self.resolve_block_addresses()?;
        let mut globals = take(&mut self.module.globals);
        for global in globals.values_mut() {
            self.expand_groups(&mut global.symbol.attributes)?;
            let GlobalKind::Function(function) = &mut global.kind else { continue };
            self.expand_groups(&mut function.attributes)?;
            // A function's alignment is spelled among its attributes, but is none.
            global.align = global.align.or(function.attributes.int(AttributeKind::Align));
            function.attributes.0.retain(|attribute| attribute.kind() != Some(AttributeKind::Align));
            for call in function.insts.values_mut().filter_map(|inst| inst.op.call_mut()) {
                self.expand_groups(&mut call.attributes)?;
            }
        }
        self.module.globals = globals;
        upgrade::intrinsics(&mut self.module);
        Ok(())
    }

    /// Checks that each global, node and attribute group that is used is defined, or else is `excused`. LLVM takes an
    /// undefined group as empty, which would judge another program than the one that was meant.
    pub(super) fn check_references(&self, excused: impl Fn(&Token) -> bool) -> Result<()> {
        let globals = self.globals.values().filter_map(|entry| entry.pending);
        let nodes = self.nodes.values().filter_map(|entry| entry.pending);
        let groups = self.group_uses.iter().filter(|(number, _)| !self.groups.contains_key(number));
        self.check_defined(globals.chain(nodes).chain(groups.map(|(_, &token)| token)).filter(|token| !excused(token)))
    }

    fn expand_groups(&mut self, attributes: &mut Attributes) -> Result<()> {
        if attributes.0.is_empty() {
            return Ok(());
        }
        let (mut expanded, mut groups) = (Vec::new(), Vec::new());
        for attribute in take(&mut attributes.0) {
            match group_of(&attribute) {
                Some(number) => groups.push(number),
                None => expanded.push(attribute),
            }
        }
        for number in groups {
            let Some(group) = self.groups.get(&number) else { continue };
            expanded.extend_from_slice(group);
            self.expand(self.token, group.iter().map(footprint).sum())?;
        }
        upgrade::memory_attributes(&mut expanded);
        *attributes = without_repeats(expanded);
        Ok(())
    }

    /// Gives each intrinsic that is called but not declared the type of its call. An overloaded one may be called
    /// without its suffix and at several types; each further type gets a declaration with a number for a suffix.
    fn declare_intrinsics(&mut self) {
        let undeclared =
            self.globals.iter().filter(|(name, entry)| entry.pending.is_some() && Intrinsic::is_reserved(name));
        let names: FxHashMap<GlobalId, _> = undeclared.map(|(name, entry)| (entry.id, name.clone())).collect();
        if names.is_empty() {
            return;
        }
        let mut declared: FxHashMap<(GlobalId, TypeId), GlobalId> = FxHashMap::default();
        let mut suffixes = 1..;
        for caller in self.module.order.clone() {
            let Some(function) = self.module.globals[caller].function_mut() else { continue };
            let mut insts = take(&mut function.insts);
            for Inst { op, operands, line, .. } in insts.values_mut() {
                let (Some(call), Some(&Value::Const(callee))) = (op.call(), operands.first()) else { continue };
                let ConstKind::Global(id) = self.module.consts[callee].kind else { continue };
                let Some(name) = names.get(&id) else { continue };
                let declaration = *declared.entry((id, call.function_type)).or_insert_with(|| {
                    let mut global = Global { line: *line, ..self.declaration(name, id, call.function_type) };
                    if self.globals.get_mut(name).and_then(|entry| entry.pending.take()).is_some() {
                        self.module.globals[id] = global;
                        self.module.order.push(id);
                        return id;
                    }
                    while self.globals.contains_key(global.name.as_str()) {
                        global.name = format!("{name}.{}", suffixes.next().unwrap_or(0_u64));
                    }
                    self.module.add_global(global)
                });
                let pointer = self.module.consts[callee].ty;
                operands[0] = Value::Const(self.module.consts.intern(pointer, ConstKind::Global(declaration)));
            }
            if let Some(function) = self.module.globals[caller].function_mut() {
                function.insts = insts;
            }
        }
    }

    fn declaration(&self, name: &str, stand_in: GlobalId, function_type: TypeId) -> Global {
        let Type::Function { ret, params, variadic } = &self.module.types[function_type] else {
            unreachable!("the parser gives each call a function type")
        };
        let function = Function { variadic: *variadic, ..Function::new(*ret, params.iter().copied()) };
        let address_space = self.module.globals[stand_in].address_space;
        Global { address_space, ..Global::new(name, GlobalKind::Function(Box::new(function))) }
    }

    /// Checks each label. A numbered block whose address is taken keeps its digits as its name.
    fn resolve_block_addresses(&mut self) -> Result<()> {
        let mut names: FxHashMap<GlobalId, FxHashSet<String>> = FxHashMap::default();
        for (global, at) in take(&mut self.block_addresses) {
            let label = at.name();
            let numbered = at.text.parse().ok().and_then(|number| self.numbered_blocks.get(&(global, number)));
            let Some(function) = self.module.globals[global].function_mut() else {
                return self.fail(at, "only a function has blocks");
            };
            if let Some(&block) = numbered {
                function.blocks[block].name = Some(label.into_owned());
            } else if !names
                .entry(global)
                .or_insert_with(|| function.blocks.values().filter_map(|block| block.name.clone()).collect())
                .contains(&*label)
            {
                return self.fail(at, format!("the function has no block {}", at.quoted()));
            }
        }
        Ok(())
    }
}

/// Roughly the bytes that a copy takes.
fn footprint(attribute: &Attribute) -> usize {
    let payload = match attribute {
        Attribute::Text(_, Some(text))
        | Attribute::Other(_, text)
        | Attribute::Unknown { arguments: Some(text), .. } => text.len(),
        Attribute::Initializes(ranges) => size_of_val(ranges.as_slice()),
        Attribute::Range(low, _) => low.width() as usize / 4,
        _ => 0,
    };
    size_of::<Attribute>() + attribute.name().len() + payload
}
