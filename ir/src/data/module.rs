use super::{
    Attachment, Attributes, ConstId, ConstKind, Consts, Function, GlobalId, Inst, MdId, MdNode, SpecialOperand, Type,
    TypeId, Types, Value,
};
use crate::table::keywords::keywords;
use crate::{DataLayout, Intrinsic};
use cranelift_entity::PrimaryMap;

keywords!(Linkage {
    External = "external", Private = "private", Internal = "internal",
    AvailableExternally = "available_externally", LinkOnce = "linkonce", Weak = "weak", Common = "common",
    Appending = "appending", ExternWeak = "extern_weak", LinkOnceOdr = "linkonce_odr", WeakOdr = "weak_odr",
});

keywords!(UnnamedAddr { Local = "local_unnamed_addr", Global = "unnamed_addr" });

keywords!(Visibility { Hidden = "hidden", Protected = "protected" });

keywords!(DllStorage { Import = "dllimport", Export = "dllexport" });

/// What a global tells the code generator and the linker, besides its linkage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbol {
    pub dso_local: bool,
    pub visibility: Option<Visibility>,
    pub dll_storage: Option<DllStorage>,
    pub section: Option<String>,
    pub partition: Option<String>,
    pub code_model: Option<String>,
    /// The name of one of the module's `comdats`.
    pub comdat: Option<String>,
    /// `no_sanitize_address` and its kin.
    pub sanitizers: Vec<String>,
    /// A function's `prefalign`.
    pub preferred_align: Option<u64>,
    /// A variable's attributes; a function holds its own.
    pub attributes: Attributes,
}

/// One line of `module asm`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModuleAsm {
    /// Such as `target_features: "+avx"`, as they are spelled.
    pub properties: Option<String>,
    pub line: String,
}

/// `$name = comdat selection`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comdat {
    pub name: String,
    pub selection: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub ty: TypeId,
    pub constant: bool,
    pub initializer: Option<ConstId>,
    pub externally_initialized: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    Variable(Variable),
    Function(Box<Function>),
    Alias { ty: TypeId, target: ConstId },
    IFunc { ty: TypeId, resolver: ConstId },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Global {
    /// Without the `@`. A numbered global's name is its digits.
    pub name: String,
    pub kind: GlobalKind,
    pub linkage: Linkage,
    pub unnamed_addr: Option<UnnamedAddr>,
    pub address_space: u32,
    pub align: Option<u64>,
    /// The whole `thread_local(...)`, as it is spelled.
    pub thread_local: Option<String>,
    pub symbol: Symbol,
    pub metadata: Vec<Attachment>,
    /// The line that it was parsed from, or 0.
    pub line: u32,
}

impl Global {
    /// An external global in address space 0.
    pub fn new(name: impl Into<String>, kind: GlobalKind) -> Self {
        Self {
            name: name.into(),
            kind,
            linkage: Linkage::External,
            unnamed_addr: None,
            address_space: 0,
            align: None,
            thread_local: None,
            symbol: Symbol::default(),
            metadata: Vec::new(),
            line: 0,
        }
    }

    /// Whether it is more than a declaration.
    pub fn is_defined(&self) -> bool {
        !self.function().is_some_and(Function::is_declaration)
            && self.variable().is_none_or(|variable| variable.initializer.is_some())
    }

    /// Once a pass has removed one such global, its number may name another.
    pub fn is_numbered(&self) -> bool {
        self.name.parse::<u64>().is_ok()
    }

    /// Whether it is an intrinsic, known or not, or a variable that LLVM gives a meaning.
    pub fn is_reserved(&self) -> bool {
        Intrinsic::is_reserved(&self.name)
    }

    pub fn intrinsic(&self) -> Option<Intrinsic> {
        self.function().and_then(|_| Intrinsic::named(&self.name))
    }

    pub fn function(&self) -> Option<&Function> {
        match &self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn function_mut(&mut self) -> Option<&mut Function> {
        match &mut self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn variable(&self) -> Option<&Variable> {
        match &self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub source_filename: Option<String>,
    pub layout: DataLayout,
    pub triple: Option<String>,
    pub asm: Vec<ModuleAsm>,
    pub comdats: Vec<Comdat>,
    pub types: Types,
    pub consts: Consts,
    pub globals: PrimaryMap<GlobalId, Global>,
    /// The globals that are part of the module, in the order in which they are printed. The table may hold
    /// removed ones.
    pub order: Vec<GlobalId>,
    pub metadata: PrimaryMap<MdId, MdNode>,
    pub named_metadata: Vec<(String, Vec<MdId>)>,
}

impl Module {
    pub fn add_global(&mut self, global: Global) -> GlobalId {
        let id = self.globals.push(global);
        self.order.push(id);
        id
    }

    /// The functions of the module, declarations included, in order.
    pub fn functions(&self) -> impl Iterator<Item = (GlobalId, &Function)> {
        self.order.iter().filter_map(|&id| Some((id, self.globals[id].function()?)))
    }

    /// The type of an operand of `function`.
    pub fn type_of(&self, function: &Function, value: Value) -> TypeId {
        match value {
            Value::Param(index) => function.params[index as usize].ty,
            Value::Inst(inst) => function.insts[inst].ty,
            Value::Const(constant) => self.consts[constant].ty,
            Value::Special(index) => match function.special_operands[index as usize] {
                SpecialOperand::InlineAsm { .. } => Types::PTR,
                _ => Types::METADATA,
            },
        }
    }

    /// The bytes that a GEP over `source` adds, if all its indices are plain numbers.
    pub fn constant_offset(&self, source: TypeId, indices: &[Value]) -> Option<i128> {
        let (types, layout) = (&self.types, &self.layout);
        let (mut offset, mut outer) = (0i128, None);
        for &index in indices {
            let Value::Const(index) = index else { return None };
            let ConstKind::Int(index) = &self.consts[index].kind else { return None };
            let index = index.to_i64()?;
            let inner = outer.map_or(Some(source), |outer| types.member(outer, index as u64))?;
            offset = offset.checked_add(match outer.filter(|&outer| matches!(types[outer], Type::Struct { .. })) {
                Some(outer) => layout.field_offset(types, outer, index as usize)?.into(),
                None => i128::from(index) * i128::from(layout.alloc_size(types, inner)?),
            })?;
            outer = Some(inner);
        }
        Some(offset)
    }

    /// The global that `inst` calls directly.
    pub fn callee(&self, inst: &Inst) -> Option<GlobalId> {
        let &Value::Const(address) = inst.op.call().and(inst.operands.first())? else { return None };
        let ConstKind::Global(callee) = self.consts[address].kind else { return None };
        Some(callee)
    }

    /// The known intrinsic that `inst` calls.
    pub fn intrinsic(&self, inst: &Inst) -> Option<Intrinsic> {
        self.globals[self.callee(inst)?].intrinsic()
    }

    /// The name of what `inst` calls directly; otherwise empty.
    pub fn callee_name(&self, inst: &Inst) -> &str {
        self.callee(inst).map_or("", |callee| &self.globals[callee].name)
    }

    /// Whether it is a call that has the attribute, or whose callee has.
    pub fn is_call_with(&self, inst: &Inst, kind: crate::AttributeKind) -> bool {
        let declared = self.callee(inst).and_then(|id| self.globals[id].function()).map(|it| &it.attributes);
        inst.op.call().map(|it| &it.attributes).into_iter().chain(declared).any(|it| it.has(kind))
    }

    pub fn has_call_with(&self, function: &Function, kind: crate::AttributeKind) -> bool {
        function.instructions().any(|(_, inst)| self.is_call_with(inst, kind))
    }

    pub fn find_global(&self, name: &str) -> Option<GlobalId> {
        self.order.iter().copied().find(|&id| self.globals[id].name == name)
    }
}
