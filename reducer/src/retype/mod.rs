//! Changes a type everywhere in a module, by copying the module into new tables of types and constants.
//!
//! The change is consistent but keeps no meaning: whether the bug survives is for the predicate to say. Where an
//! instruction has no counterpart, such as one that reads a dropped field, the module is left as it was.

mod constants;
mod operations;

use crate::edit::each_function;
use crate::uses::{header_constants, metadata_operands};
use gepard_ir::{
    Attribute, Attributes, ConstId, ConstKind, Consts, FloatKind, Function, Global, GlobalId, GlobalKind, InstId,
    Metadata, MetadataKind, Module, SpecialOperand, Type, TypeId, Types, Value,
};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Only drops the named types that are not used.
    Unchanged,
    Width {
        from: u32,
        to: u32,
    },
    /// Vectors of `from` lanes keep `to` of them, from `first` on; without `to` they become that one lane.
    Lanes {
        from: u32,
        to: Option<u32>,
        first: u32,
    },
    /// Scalable vectors become the fixed ones that they are when `vscale` is 1.
    Unscale,
    Float {
        from: FloatKind,
        to: FloatKind,
    },
    /// Moves everything in this address space to space 0.
    Space(u32),
    DropField(TypeId, usize),
    Unname(TypeId),
    Shorten(TypeId, u64),
}

struct Retyper<'a> {
    old: &'a Module,
    rule: Rule,
    types: Types,
    consts: Consts,
    type_map: FxHashMap<TypeId, TypeId>,
    const_map: FxHashMap<ConstId, ConstId>,
    /// Intrinsics whose new name another declaration has already.
    merged: FxHashMap<GlobalId, GlobalId>,
    /// Set when something has no counterpart.
    failed: bool,
}

pub fn retype(module: &mut Module, rule: Rule) {
    let mut retyper = Retyper::new(module, rule);
    let mut new = module.clone();
    retyper.rename_intrinsics(&mut new);
    let mut bypassed = Vec::new();
    for id in new.order.clone() {
        let needless = retyper.global(id, &mut new.globals[id]);
        if new.globals[id].function().is_some_and(|function| !function.is_declaration()) {
            bypassed.push(needless);
        }
    }
    for operand in metadata_operands(&mut new) {
        if let Metadata::Const(id) = operand {
            *id = retyper.unchanged_constant(*id);
        }
    }
    retyper.range_metadata(&mut new);
    if retyper.failed {
        return;
    }
    (new.types, new.consts) = (retyper.types, retyper.consts);
    let mut bypassed = bypassed.into_iter();
    each_function(&mut new, |editor| {
        for (id, operand) in bypassed.next().unwrap_or_default() {
            editor.replace(Value::Inst(id), editor.function.insts[id].operands[operand]);
        }
    });
    *module = new;
}

impl<'a> Retyper<'a> {
    fn new(old: &'a Module, rule: Rule) -> Self {
        Self {
            old,
            rule,
            types: Types::default(),
            consts: Consts::default(),
            type_map: FxHashMap::default(),
            const_map: FxHashMap::default(),
            merged: FxHashMap::default(),
            failed: false,
        }
    }

    fn ty(&mut self, id: TypeId) -> TypeId {
        if let Some(&new) = self.type_map.get(&id) {
            return new;
        }
        let mut ty = self.old.types[id].clone();
        match (&mut ty, self.rule) {
            (Type::Int(bits) | Type::Byte(bits), Rule::Width { from, to }) if *bits == from => *bits = to,
            (Type::Float(kind), Rule::Float { from, to }) if *kind == from => *kind = to,
            (Type::Vector { scalable, .. }, Rule::Unscale) => *scalable = false,
            (Type::Ptr(space), Rule::Space(from)) if *space == from => *space = 0,
            (Type::Vector { element, len, scalable: false }, Rule::Lanes { from, to, .. }) if *len == from => {
                let Some(to) = to else { return self.ty(*element) };
                *len = to;
            }
            (Type::Struct { fields, .. }, Rule::DropField(target, field)) if target == id => _ = fields.remove(field),
            (Type::Struct { name, .. }, Rule::Unname(target)) if target == id => *name = None,
            (Type::Array { len, .. }, Rule::Shorten(target, to)) if target == id => *len = to,
            _ => {}
        }
        match &mut ty {
            Type::Vector { element, .. } | Type::Array { element, .. } => *element = self.ty(*element),
            Type::Struct { fields, .. } => fields.iter_mut().for_each(|field| *field = self.ty(*field)),
            Type::Function { ret, params, .. } => params.iter_mut().chain([ret]).for_each(|ty| *ty = self.ty(*ty)),
            _ => {}
        }
        let new = self.types.intern(ty);
        self.type_map.insert(id, new);
        new
    }

    /// Runs `copy` as if there were no rule.
    fn without_rule<T>(&mut self, copy: impl FnOnce(&mut Self) -> T) -> T {
        let rule = std::mem::replace(&mut self.rule, Rule::Unchanged);
        let maps = (std::mem::take(&mut self.type_map), std::mem::take(&mut self.const_map));
        let result = copy(self);
        (self.rule, (self.type_map, self.const_map)) = (rule, maps);
        result
    }

    fn unchanged_constant(&mut self, id: ConstId) -> ConstId {
        match self.old.consts[id].kind {
            ConstKind::Int(_) => self.without_rule(|this| this.constant(id)),
            _ => self.constant(id),
        }
    }

    /// The name of an intrinsic after the rule. It is found from the types that the name spells, so that a target's
    /// intrinsics, which are in no table, are retyped too.
    fn intrinsic_name(&self, name: &str) -> String {
        let retyped = |part: &str| {
            let rest = part.strip_prefix("nxv").or(part.strip_prefix('v')).unwrap_or_default();
            let element = rest.trim_start_matches(|it: char| it.is_ascii_digit());
            let (shape, element) = part.split_at(if element == rest { 0 } else { part.len() - element.len() });
            match self.rule {
                Rule::Width { from, to } if element == format!("i{from}") => format!("{shape}i{to}"),
                Rule::Float { from, to } if element == format!("f{}", from.bits()) => format!("{shape}f{}", to.bits()),
                Rule::Unscale if shape.starts_with("nxv") => part["nx".len()..].into(),
                Rule::Space(from) if element == format!("p{from}") => format!("{shape}p0"),
                Rule::Lanes { from, to, .. } if shape == format!("v{from}") => {
                    to.map_or(element.into(), |to| format!("v{to}{element}"))
                }
                _ => part.into(),
            }
        };
        name.split('.').map(retyped).collect::<Vec<String>>().join(".")
    }

    /// Whether `global` is an intrinsic whose signature is fixed as far as the rule goes.
    fn is_fixed(&self, global: GlobalId) -> bool {
        let global = &self.old.globals[global];
        global.is_reserved() && global.function().is_some() && self.intrinsic_name(&global.name) == global.name
    }

    fn rename_intrinsics(&mut self, new: &mut Module) {
        for &id in self.old.order.iter().filter(|&&id| self.old.globals[id].is_reserved()) {
            let name = self.intrinsic_name(&self.old.globals[id].name);
            match self.old.find_global(&name).filter(|&other| other != id) {
                Some(other) => _ = self.merged.insert(id, other),
                None => new.globals[id].name = name,
            }
        }
        new.order.retain(|id| !self.merged.contains_key(id));
    }

    /// Returns the instructions that have become copies of an operand, with that operand's position.
    fn global(&mut self, id: GlobalId, global: &mut Global) -> Vec<(InstId, usize)> {
        self.attributes(&mut global.symbol.attributes);
        if self.rule == Rule::Space(global.address_space) {
            global.address_space = 0;
        }
        header_constants(&mut global.kind).into_iter().for_each(|constant| *constant = self.constant(*constant));
        match &mut global.kind {
            GlobalKind::Variable(variable) => variable.ty = self.ty(variable.ty),
            GlobalKind::Alias { ty, .. } | GlobalKind::IFunc { ty, .. } => *ty = self.ty(*ty),
            GlobalKind::Function(function) if self.is_fixed(id) => self.without_rule(|this| this.signature(function)),
            GlobalKind::Function(function) => {
                self.signature(function);
                return self.body(id, function);
            }
        }
        Vec::new()
    }

    fn signature(&mut self, function: &mut Function) {
        function.ret = self.ty(function.ret);
        self.attributes(&mut function.ret_attributes);
        self.attributes(&mut function.attributes);
        for param in &mut function.params {
            param.ty = self.ty(param.ty);
            self.attributes(&mut param.attributes);
        }
    }

    fn body(&mut self, id: GlobalId, function: &mut Function) -> Vec<(InstId, usize)> {
        let Some(old) = self.old.globals[id].function() else { return Vec::new() };
        for operand in &mut function.special_operands {
            if let SpecialOperand::Wrapped { values, .. } = operand {
                values.iter_mut().for_each(|value| *value = self.value(*value));
            }
        }
        old.instructions().filter_map(|(id, _)| Some((id, self.instruction(old, &mut function.insts[id])?))).collect()
    }

    fn value(&mut self, value: Value) -> Value {
        match value {
            Value::Const(id) => Value::Const(self.constant(id)),
            other => other,
        }
    }

    fn attributes(&mut self, attributes: &mut Attributes) {
        attributes.0.retain_mut(|attribute| match attribute {
            Attribute::Type(_, ty) => {
                *ty = self.ty(*ty);
                true
            }
            Attribute::Range(low, high) => {
                (*low, *high) = (self.number(low), self.number(high));
                low != high
            }
            _ => true,
        });
    }

    /// `!range` is the only metadata whose numbers have the type of a value.
    fn range_metadata(&mut self, new: &mut Module) {
        let instructions = self.old.functions().flat_map(|(_, function)| function.instructions());
        for attachment in instructions
            .flat_map(|(_, inst)| &inst.metadata)
            .filter(|attachment| attachment.kind == MetadataKind::Range)
        {
            let mut node = self.old.metadata[attachment.node].clone();
            if let gepard_ir::MdNode::Tuple { operands, .. } = &mut node {
                for operand in operands {
                    if let Metadata::Const(id) = operand {
                        *id = self.constant(*id);
                    }
                }
            }
            new.metadata[attachment.node] = node;
        }
    }
}
