//! Copying parts of a module into other tables: to drop what it no longer uses, or to lend them to another module.

use crate::{
    Attachment, Attribute, Attributes, Block, BlockId, ConstId, ConstKind, Function, Global, GlobalId, GlobalKind,
    Inst, InstId, MdId, MdNode, Metadata, MetadataKind, Module, Op, SpecialOperand, Type, TypeId, Value, Variable,
};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashSet;
use std::mem::take;

impl Module {
    /// Drops removed and unused table entries, and the declarations, types, comdats and metadata that nothing
    /// uses. Every definition stays. The module must be valid, and every id changes.
    pub fn compact(&mut self) {
        *self = self.reached_from(self.order.iter().copied().filter(|&id| self.globals[id].is_defined()));
    }

    /// One function and all that it reaches, as a module of its own. The module must be valid.
    pub fn isolate(&self, function: GlobalId) -> Module {
        // A type test reaches the members of its type without naming them.
        let is_member =
            |&id: &GlobalId| self.globals[id].metadata.iter().any(|attachment| attachment.kind == MetadataKind::Type);
        self.reached_from(self.order.iter().copied().filter(is_member).chain([function]))
    }

    /// A module of these globals and of all that they use.
    pub fn reached_from(&self, roots: impl Iterator<Item = GlobalId>) -> Module {
        let mut copier = Copier::new(self, Module::default());
        copier.roots(roots);
        let Copier { new, globals, .. } = copier;
        let comdats: FxHashSet<_> = new.globals.values().filter_map(|global| global.symbol.comdat.as_ref()).collect();
        Module {
            source_filename: self.source_filename.clone(),
            layout: self.layout.clone(),
            triple: self.triple.clone(),
            asm: self.asm.clone(),
            comdats: self.comdats.iter().filter(|comdat| comdats.contains(&comdat.name)).cloned().collect(),
            order: self.order.iter().filter_map(|&id| globals[id]).collect(),
            ..new
        }
    }

    /// A copy of a valid `donor`'s instruction that names this module's types and constants; its other operands
    /// stay as they are. The globals that it names become declarations here, and it loses its metadata.
    pub fn import(&mut self, donor: &Module, inst: &Inst) -> Inst {
        let mut copier = Copier::new(donor, take(self));
        let mut copy = Inst::new(inst.op.clone(), inst.ty, inst.operands.iter().copied());
        for &id in donor.order.iter().filter(|&&id| donor.globals[id].is_reserved()) {
            copier.globals[id] = copier.new.find_global(&donor.globals[id].name);
        }
        copier.ty(&mut copy.ty);
        copier.op(&mut copy.op);
        for operand in &mut copy.operands {
            if let Value::Const(constant) = operand {
                copier.constant(constant);
            }
        }
        while let Some(Waiting::Global(from, to)) = copier.waiting.pop() {
            copier.new.globals[to] = copier.declaration(&donor.globals[from]);
            copier.new.order.push(to);
        }
        *self = copier.new;
        copy
    }

    /// `stem`, with a number after it if a global has that name.
    pub fn fresh_name(&self, stem: &str) -> String {
        let mut names = [stem.to_owned()].into_iter().chain((1..).map(|number| format!("{stem}.{number}")));
        names.find(|name| self.find_global(name).is_none()).unwrap_or_default()
    }
}

/// Globals and nodes can form cycles and long chains, so each gets its id first and its contents later.
enum Waiting {
    Global(GlobalId, GlobalId),
    Node(MdId, MdId),
}

struct Copier<'a> {
    old: &'a Module,
    new: Module,
    types: SecondaryMap<TypeId, Option<TypeId>>,
    consts: SecondaryMap<ConstId, Option<ConstId>>,
    globals: SecondaryMap<GlobalId, Option<GlobalId>>,
    nodes: SecondaryMap<MdId, Option<MdId>>,
    waiting: Vec<Waiting>,
}

/// The new ids within one function.
struct Renumbering<'a> {
    old: &'a Function,
    blocks: SecondaryMap<BlockId, Option<BlockId>>,
    insts: SecondaryMap<InstId, Option<InstId>>,
    special_operands: Vec<SpecialOperand>,
}

impl<'a> Copier<'a> {
    fn new(old: &'a Module, new: Module) -> Self {
        Self {
            old,
            new,
            types: SecondaryMap::new(),
            consts: SecondaryMap::new(),
            globals: SecondaryMap::new(),
            nodes: SecondaryMap::new(),
            waiting: Vec::new(),
        }
    }

    fn declaration(&mut self, old: &Global) -> Global {
        let kind = match old.function() {
            Some(old) => {
                let mut function = Function::new(old.ret, old.params.iter().map(|param| param.ty));
                function.variadic = old.variadic;
                self.header(&mut function);
                GlobalKind::Function(Box::new(function))
            }
            None => {
                let ty = self.new.types.int(8);
                GlobalKind::Variable(Variable { ty, constant: false, initializer: None, externally_initialized: false })
            }
        };
        let stem = if old.is_reserved() { &old.name } else { "imported" };
        Global { address_space: old.address_space, ..Global::new(self.new.fresh_name(stem), kind) }
    }

    fn roots(&mut self, roots: impl Iterator<Item = GlobalId>) {
        let old = self.old;
        if old.types.has_names_in_text() {
            old.types.iter().for_each(|(mut id, _)| self.ty(&mut id));
        }
        roots.for_each(|mut id| self.global(&mut id));
        let mut named_metadata = old.named_metadata.clone();
        named_metadata.iter_mut().flat_map(|(_, nodes)| nodes).for_each(|node| self.node(node));
        self.new.named_metadata = named_metadata;
        while let Some(waiting) = self.waiting.pop() {
            match waiting {
                Waiting::Global(from, to) => self.new.globals[to] = self.copy_global(&old.globals[from]),
                Waiting::Node(from, to) => self.new.metadata[to] = self.copy_node(&old.metadata[from]),
            }
        }
    }

    fn ty(&mut self, id: &mut TypeId) {
        *id = self.types[*id].unwrap_or_else(|| {
            let mut ty = self.old.types[*id].clone();
            match &mut ty {
                Type::Vector { element, .. } | Type::Array { element, .. } => self.ty(element),
                Type::Struct { fields, .. } => fields.iter_mut().for_each(|field| self.ty(field)),
                Type::Function { ret, params, .. } => params.iter_mut().chain([ret]).for_each(|part| self.ty(part)),
                _ => {}
            }
            *self.types[*id].insert(self.new.types.intern(ty))
        });
    }

    fn constant(&mut self, id: &mut ConstId) {
        *id = self.consts[*id].unwrap_or_else(|| {
            let mut constant = self.old.consts[*id].clone();
            self.ty(&mut constant.ty);
            if let ConstKind::Expr { op, .. } = &mut constant.kind {
                self.op(op);
            }
            match &mut constant.kind {
                ConstKind::Global(global) => self.global(global),
                ConstKind::Aggregate(parts)
                | ConstKind::Expr { operands: parts, .. }
                | ConstKind::Other { operands: parts, .. } => {
                    parts.iter_mut().for_each(|part| self.constant(part));
                }
                _ => {}
            }
            *self.consts[*id].insert(self.new.consts.intern(constant.ty, constant.kind))
        });
    }

    fn global(&mut self, id: &mut GlobalId) {
        let from = *id;
        *id = *self.globals[from].get_or_insert_with(|| {
            let to = self
                .new
                .globals
                .push(Global::new("", GlobalKind::Function(Box::new(Function::new(crate::Types::PTR, [])))));
            self.waiting.push(Waiting::Global(from, to));
            to
        });
    }

    fn node(&mut self, id: &mut MdId) {
        let from = *id;
        *id = *self.nodes[from].get_or_insert_with(|| {
            let to = self.new.metadata.push(MdNode::Tuple { distinct: false, operands: Vec::new() });
            self.waiting.push(Waiting::Node(from, to));
            to
        });
    }

    fn copy_node(&mut self, old: &MdNode) -> MdNode {
        let mut node = old.clone();
        match &mut node {
            MdNode::Tuple { operands, .. } => operands.iter_mut().for_each(|operand| self.metadata(operand)),
            MdNode::Specialized { fields, .. } => fields.iter_mut().for_each(|(_, value)| self.metadata(value)),
        }
        node
    }

    fn metadata(&mut self, metadata: &mut Metadata) {
        match metadata {
            Metadata::Node(node) => self.node(node),
            Metadata::Const(constant) => self.constant(constant),
            _ => {}
        }
    }

    fn attachments(&mut self, attachments: &mut [Attachment]) {
        attachments.iter_mut().for_each(|attachment| self.node(&mut attachment.node));
    }

    fn attributes<'b>(&mut self, lists: impl IntoIterator<Item = &'b mut Attributes>) {
        for attribute in lists.into_iter().flat_map(|list| &mut list.0) {
            if let Attribute::Type(_, ty) = attribute {
                self.ty(ty);
            }
        }
    }

    fn op(&mut self, op: &mut Op) {
        if let Op::Gep { source: ty, .. } | Op::Alloca { ty, .. } = op {
            self.ty(ty);
        } else if let Some(call) = op.call_mut() {
            self.ty(&mut call.function_type);
            self.attributes(call.args.iter_mut().chain([&mut call.attributes, &mut call.ret]));
        }
    }

    fn copy_global(&mut self, old: &Global) -> Global {
        let mut global = old.clone();
        self.attachments(&mut global.metadata);
        self.attributes([&mut global.symbol.attributes]);
        match &mut global.kind {
            GlobalKind::Variable(variable) => {
                self.ty(&mut variable.ty);
                variable.initializer.iter_mut().for_each(|initializer| self.constant(initializer));
            }
            GlobalKind::Alias { ty, target } | GlobalKind::IFunc { ty, resolver: target } => {
                self.ty(ty);
                self.constant(target);
            }
            GlobalKind::Function(function) => {
                self.header(function);
                old.function().into_iter().for_each(|old| self.body(old, function));
            }
        }
        global
    }

    fn header(&mut self, function: &mut Function) {
        self.ty(&mut function.ret);
        self.attributes([&mut function.attributes, &mut function.ret_attributes]);
        for param in &mut function.params {
            self.ty(&mut param.ty);
            self.attributes([&mut param.attributes]);
        }
        [&mut function.personality, &mut function.prefix, &mut function.prologue]
            .into_iter()
            .flatten()
            .for_each(|constant| self.constant(constant));
    }

    fn body(&mut self, old: &Function, new: &mut Function) {
        let mut ids =
            Renumbering { old, blocks: SecondaryMap::new(), insts: SecondaryMap::new(), special_operands: Vec::new() };
        let (mut blocks, mut insts) = (PrimaryMap::new(), PrimaryMap::new());
        for block in &mut new.order {
            let Block { name, insts: members } = take(&mut new.blocks[*block]);
            let members =
                members.into_iter().map(|inst| *ids.insts[inst].insert(insts.push(old.insts[inst].clone()))).collect();
            *block = *ids.blocks[*block].insert(blocks.push(Block { name, insts: members }));
        }
        insts.values_mut().for_each(|inst| self.inst(&mut ids, inst));
        (new.blocks, new.insts, new.special_operands) = (blocks, insts, ids.special_operands);
    }

    fn inst(&mut self, ids: &mut Renumbering, inst: &mut Inst) {
        self.ty(&mut inst.ty);
        self.op(&mut inst.op);
        self.attachments(&mut inst.metadata);
        for block in inst.op.blocks_mut() {
            *block = ids.blocks[*block].expect("a valid function names only its own blocks");
        }
        inst.operands.iter_mut().for_each(|operand| self.value(ids, operand));
        inst.debug_records
            .iter_mut()
            .flat_map(|record| &mut record.operands)
            .for_each(|index| self.special(ids, index));
    }

    fn value(&mut self, ids: &mut Renumbering, value: &mut Value) {
        match value {
            Value::Param(_) => {}
            Value::Const(constant) => self.constant(constant),
            Value::Special(index) => self.special(ids, index),
            Value::Inst(inst) => {
                // Only metadata can still name a removed instruction.
                *value = ids.insts[*inst].map(Value::Inst).unwrap_or_else(|| {
                    let mut ty = ids.old.insts[*inst].ty;
                    self.ty(&mut ty);
                    Value::Const(self.new.consts.intern(ty, ConstKind::Poison))
                });
            }
        }
    }

    fn special(&mut self, ids: &mut Renumbering, index: &mut u32) {
        let mut special = ids.old.special_operands[*index as usize].clone();
        match &mut special {
            SpecialOperand::Metadata(metadata) => self.metadata(metadata),
            SpecialOperand::Wrapped { values, .. } => values.iter_mut().for_each(|value| self.value(ids, value)),
            SpecialOperand::InlineAsm { .. } => {}
        }
        *index = ids.special_operands.len() as u32;
        ids.special_operands.push(special);
    }
}
