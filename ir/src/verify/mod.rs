//! The verifier. It checks what code that reads a module relies on: the number and types of operands, the shape of
//! the control flow, and dominance. It accepts all that any LLVM from 15 to 23 accepts, and so a little more than each.

mod annotation;
mod call;
mod flow;
mod intrinsic;
mod operation;
mod symbol;

use crate::walk::ConstWalk;
use crate::{
    AttributeKind, Const, ConstId, ConstKind, Function, Global, GlobalId, GlobalKind, Linkage, MdId, Module, Type,
    TypeId, Types, spell_global,
};
use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;
use std::fmt;

/// Why a module is not valid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct VerifyError {
    /// The line of the instruction or global at fault; 0 if it was not parsed from text.
    pub line: u32,
    pub message: String,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 0 {
            write!(f, "line {}: ", self.line)?;
        }
        f.write_str(&self.message)
    }
}

/// A broken rule, which the caller places.
type Check<T = ()> = Result<T, std::borrow::Cow<'static, str>>;

fn require(holds: bool, rule: &'static str) -> Check {
    if holds { Ok(()) } else { Err(rule.into()) }
}

/// Checks a module. After it succeeds, operands can be indexed as [`Op`](crate::Op) documents them.
pub fn verify(module: &Module) -> Result<(), VerifyError> {
    let mut verifier = Verifier::new(module);
    let mut names = FxHashSet::default();
    let comdats: FxHashSet<&String> = module.comdats.iter().map(|comdat| &comdat.name).collect();
    for global in module.order.iter().map(|&id| &module.globals[id]) {
        require(global.name.is_empty() || names.insert(&global.name), "the name is defined twice")
            .and(require(
                global.symbol.comdat.as_ref().is_none_or(|name| comdats.contains(name)),
                "its comdat is not defined",
            ))
            .and_then(|()| verifier.global(global))
            .map_err(|rule| VerifyError {
                line: global.line,
                message: format!("{rule}: `{}`", spell_global(&global.name)),
            })?;
        if let Some(function) = global.function().filter(|function| !function.is_declaration()) {
            verifier.body(global, function)?;
        }
    }
    module.named_metadata.iter().try_for_each(|(name, nodes)| {
        verifier
            .nodes(nodes.iter().copied())
            .map_err(|rule| VerifyError { line: 0, message: format!("{rule}: `!{}`", name.escape_debug()) })
    })
}

struct Verifier<'a> {
    module: &'a Module,
    types: &'a Types,
    sized: EntitySet<TypeId>,
    globals: EntitySet<GlobalId>,
    constants: ConstWalk,
    checked_nodes: EntitySet<MdId>,
    /// Each `!range` with a type that it suits. Many instructions may share a long one.
    checked_ranges: FxHashSet<(MdId, TypeId)>,
}

impl<'a> Verifier<'a> {
    fn new(module: &'a Module) -> Self {
        let mut sized = EntitySet::new();
        for (id, ty) in module.types.iter() {
            let has_size = !matches!(
                ty,
                Type::Void | Type::Opaque(_) | Type::Function { .. } | Type::Label | Type::Metadata | Type::Token
            );
            if has_size && ty.parts().all(|part| sized.contains(part)) {
                sized.insert(id);
            }
        }
        let mut globals = EntitySet::new();
        for &id in &module.order {
            globals.insert(id);
        }
        Self {
            module,
            types: &module.types,
            sized,
            globals,
            constants: ConstWalk::default(),
            checked_nodes: EntitySet::new(),
            checked_ranges: FxHashSet::default(),
        }
    }

    fn global(&mut self, global: &Global) -> Check {
        self.constants(global.constants())?;
        self.nodes(global.metadata.iter().map(|attachment| attachment.node))?;
        let type_of = |constant: ConstId| self.module.consts[constant].ty;
        let is_declaration = match &global.kind {
            GlobalKind::Variable(variable) => {
                require(
                    self.is_value(variable.ty) && self.types[variable.ty] != Type::Token,
                    "a variable cannot have this type",
                )?;
                require(
                    variable.initializer.is_none_or(|value| type_of(value) == variable.ty),
                    "the initializer has another type",
                )?;
                variable.initializer.is_none()
            }
            GlobalKind::Function(function) => {
                self.signature(global, function)?;
                function.is_declaration()
            }
            GlobalKind::Alias { target, .. } | GlobalKind::IFunc { resolver: target, .. } => {
                require(
                    self.types[type_of(*target)] == Type::Ptr(global.address_space),
                    "the target is no pointer into its address space",
                )?;
                false
            }
        };
        require(global.align.is_none_or(u64::is_power_of_two), "an alignment is a power of two")?;
        self.symbol(global)?;
        match global.linkage {
            Linkage::External => Ok(()),
            Linkage::ExternWeak => require(is_declaration, "only a declaration can be extern_weak"),
            _ => require(!is_declaration, "a declaration is external or extern_weak"),
        }
    }

    fn signature(&self, global: &Global, function: &Function) -> Check {
        let is_intrinsic = global.is_reserved();
        require(!is_intrinsic || function.is_declaration(), "an intrinsic cannot be defined")?;
        require(
            self.is_value(function.ret) || self.types[function.ret] == Type::Void,
            "a function cannot return this type",
        )?;
        let check_attributes = if is_intrinsic { Self::intrinsic_attributes } else { Self::value_attributes };
        check_attributes(self, &function.ret_attributes, function.ret)?;
        for param in &function.params {
            require(
                self.is_value(param.ty) || is_intrinsic && param.ty == Types::METADATA,
                "a parameter cannot have this type",
            )?;
            check_attributes(self, &param.attributes, param.ty)?;
        }
        if !is_intrinsic {
            let params = function.params.iter().map(|param| (&param.attributes, param.ty));
            self.attribute_roles(&function.ret_attributes, function.ret, params)?;
            let has_sret = function.params.iter().any(|param| param.attributes.has(AttributeKind::SRet));
            require(!has_sret || self.types[function.ret] == Type::Void, "a function with `sret` returns void")?;
        }
        self.function_attributes(&function.attributes, function.params.len(), |index| function.params[index].ty)
    }

    /// Checks each constant below these that is not checked yet.
    fn constants(&mut self, roots: impl IntoIterator<Item = ConstId>) -> Check {
        self.constants.add(roots);
        while let Some(id) = self.constants.next(&self.module.consts) {
            self.constant(&self.module.consts[id])
                .map_err(|rule| format!("{rule}, in `{}`", self.module.const_text(id)))?;
        }
        Ok(())
    }

    fn constant(&self, constant: &Const) -> Check {
        let consts = &self.module.consts;
        let all_of = |members: &[ConstId], ty: TypeId, len: u64| {
            members.len() as u64 == len && members.iter().all(|&member| consts[member].ty == ty)
        };
        let fits = match (&constant.kind, &self.types[constant.ty]) {
            (ConstKind::Int(value), &(Type::Int(bits) | Type::Byte(bits))) => value.width() == bits,
            (ConstKind::Float(bits), Type::Float(kind)) => bits.width() == kind.bits(),
            (ConstKind::Zero, Type::Int(_) | Type::Byte(_) | Type::Float(_)) => false,
            (ConstKind::Other { operands, label: Some(label), .. }, _) if label.parse::<u64>().is_err() => {
                let global = |id: &ConstId| if let ConstKind::Global(id) = consts[*id].kind { Some(id) } else { None };
                let function = operands.first().and_then(global).and_then(|id| self.module.globals[id].function());
                // A function that could not be read has no blocks.
                let has_block = |it: &Function| {
                    it.is_declaration() || it.order.iter().any(|&id| it.blocks[id].name.as_ref() == Some(label))
                };
                require(function.is_some_and(has_block), "the function has no such block")?;
                self.is_value(constant.ty)
            }
            (ConstKind::Zero | ConstKind::Undef | ConstKind::Poison | ConstKind::Other { .. }, _) => {
                self.is_value(constant.ty)
            }
            (&ConstKind::Global(global), &Type::Ptr(space)) => {
                require(self.globals.contains(global), "a global is used but is not part of the module")?;
                self.module.globals[global].address_space == space
            }
            (ConstKind::Aggregate(members), Type::Struct { fields, .. }) => {
                members.iter().map(|&member| &consts[member].ty).eq(fields)
            }
            (ConstKind::Aggregate(members), &Type::Array { element, len }) => all_of(members, element, len),
            (ConstKind::Aggregate(members), &Type::Vector { element, len, scalable: false }) => {
                all_of(members, element, len.into())
            }
            (ConstKind::Bytes(bytes), &Type::Array { element, len }) => {
                matches!(self.types[element], Type::Int(8) | Type::Byte(8)) && bytes.len() as u64 == len
            }
            (ConstKind::Expr { op, operands }, _) => {
                let operands: Vec<_> =
                    operands.iter().map(|&id| operation::Operand { ty: consts[id].ty, constant: Some(id) }).collect();
                return self
                    .pure_operation(op, constant.ty, &operands)
                    .unwrap_or(Err("this operation is no constant expression".into()));
            }
            _ => false,
        };
        require(fits, "a constant does not fit its type")
    }

    fn is_value(&self, ty: TypeId) -> bool {
        !matches!(self.types[ty], Type::Void | Type::Function { .. } | Type::Label | Type::Metadata)
    }

    /// The type itself, or a vector's element.
    fn scalar(&self, ty: TypeId) -> &'a Type {
        &self.types[self.types.scalar(ty)]
    }

    fn is_int(&self, ty: TypeId) -> bool {
        matches!(self.scalar(ty), Type::Int(_))
    }

    fn is_float(&self, ty: TypeId) -> bool {
        matches!(self.scalar(ty), Type::Float(_))
    }

    fn is_pointer(&self, ty: TypeId) -> bool {
        matches!(self.scalar(ty), Type::Ptr(_))
    }

    /// A vector's length and whether it is scalable.
    fn shape(&self, ty: TypeId) -> Option<(u32, bool)> {
        match self.types[ty] {
            Type::Vector { len, scalable, .. } => Some((len, scalable)),
            _ => None,
        }
    }

    /// Whether `ty` has one bit for each lane of `like`.
    fn is_mask_for(&self, ty: TypeId, like: TypeId) -> bool {
        *self.scalar(ty) == Type::Int(1) && self.shape(ty) == self.shape(like)
    }

    /// Whether fast-math flags and `nofpclass` can apply: floats, in vectors, arrays or structs too.
    fn holds_floats(&self, mut ty: TypeId) -> bool {
        while let Type::Array { .. } | Type::Struct { .. } = self.types[ty] {
            let Some(first) = self.types.member(ty, 0) else { return false };
            ty = first;
        }
        self.is_float(ty)
    }
}
