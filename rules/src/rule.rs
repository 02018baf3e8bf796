//! A rule as data: one graph holds its source, its target and its precondition.

use crate::builtin::Builtin;
use crate::opcode::Opcode;
use gepard_ir::{DataLayout, Flags, FloatKind, Module, Type, TypeId};
use std::fmt;

pub(crate) type Id = usize;

/// Why a text is no rule, or why a rule says nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct Error {
    pub line: u32,
    pub column: u32,
    pub message: String,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub line: u32,
    pub column: u32,
}

impl Place {
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { line: self.line, column: self.column, message: message.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Ty {
    Int(u32),
    Float(FloatKind),
    Ptr,
    /// No value has it. In an assignment it is the length of the vectors that leave theirs open.
    Lanes(u32),
}

/// Of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Length {
    pub count: u32,
    pub is_scalable: bool,
}

impl Length {
    pub fn fixed(count: usize) -> Self {
        Self { count: count as u32, is_scalable: false }
    }

    pub fn of(module: &Module, ty: TypeId) -> Option<Self> {
        match &module.types[ty] {
            Type::Vector { len, scalable, .. } => Some(Self { count: *len, is_scalable: *scalable }),
            Type::Struct { fields, .. } => Self::of(module, *fields.first()?),
            _ => None,
        }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_scalable { "vscale x " } else { "" }, self.count)
    }
}

impl Ty {
    pub const BOOL: Self = Self::Int(1);
    pub const FLOATS: [FloatKind; 4] = [FloatKind::Half, FloatKind::BFloat, FloatKind::Float, FloatKind::Double];

    /// The type that a rule would give a value of a module.
    pub fn of(module: &Module, ty: TypeId) -> Option<Self> {
        match &module.types[ty] {
            Type::Int(bits) => Some(Self::Int(*bits)),
            Type::Float(kind) if Self::FLOATS.contains(kind) => Some(Self::Float(*kind)),
            Type::Ptr(0) => Some(Self::Ptr),
            // The result of an intrinsic that returns two values has the type of the first.
            Type::Struct { fields, .. } if fields.len() == 2 => Self::of(module, fields[0]),
            _ => None,
        }
    }

    /// The bits of a number that it holds exactly.
    pub fn precision(self) -> u32 {
        match self {
            Self::Float(FloatKind::Half) => 11,
            Self::Float(FloatKind::BFloat) => 8,
            Self::Float(FloatKind::Float) => f32::MANTISSA_DIGITS,
            Self::Float(_) => f64::MANTISSA_DIGITS,
            other => other.bits(),
        }
    }

    /// 0 for a pointer, whose size belongs to the layout.
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) | Self::Lanes(bits) => bits,
            Self::Float(kind) => kind.bits(),
            Self::Ptr => 0,
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(kind) => write!(f, "{kind}"),
            Self::Ptr => f.write_str("ptr"),
            Self::Lanes(count) => write!(f, "{count}"),
        }
    }
}

/// A type that the author wrote.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Annotation {
    Exact(Ty),
    /// A variable, such as `Ty`.
    Named(String),
    /// The layout's index type.
    Index,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal {
    Int(i128),
    Float(f64),
    SignedMin,
    SignedMax,
    /// Spelled as in the IR: `true`, `null`, `undef`, `poison`, or the bits of a float.
    Verbatim(String),
    /// A vector whose lanes may differ.
    Lanes(Vec<Literal>),
}

impl Literal {
    /// One entry stands for all lanes.
    pub fn lanes(&self) -> &[Self] {
        if let Self::Lanes(lanes) = self { lanes } else { std::slice::from_ref(self) }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.lanes().iter().any(|lane| matches!(lane, Self::Verbatim(text) if text.contains(word)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Input,
    Constant,
    Literal(Literal),
    Inst(Opcode, Flags),
    Builtin(Builtin),
}

impl Kind {
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Inst(opcode, _) => !opcode.has_place() && !matches!(opcode, Opcode::Across(_)),
            other => !matches!(other, Self::Literal(Literal::Lanes(_))),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub(crate) kind: Kind,
    pub(crate) args: Vec<Id>,
    /// Without the `%`; empty for what has none.
    pub(crate) name: String,
    pub(crate) place: Place,
}

/// One conjunct of the precondition.
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub root: Id,
    pub text: String,
}

/// A pattern of instructions, what replaces it, and when.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub name: String,
    pub(crate) place: Place,
    pub(crate) nodes: Vec<Node>,
    /// The instructions to match. The last is the root.
    pub(crate) source: Vec<Id>,
    /// The new instructions, which may use the source's. The last replaces the root.
    pub(crate) target: Vec<Id>,
    pub(crate) clauses: Vec<Clause>,
    /// The inputs and constants that are never undef or poison.
    pub(crate) defined: Vec<Id>,
    pub(crate) annotations: Vec<(Id, Annotation)>,
    /// The values that are written as vectors, with their length unless it is open.
    pub(crate) vectors: Vec<(Id, Option<Length>)>,
    /// Values of one type, because the target redefines a name.
    pub(crate) ties: Vec<(Id, Id)>,
    /// Absent if the rule is to hold with both 32- and 64-bit pointers.
    pub(crate) layout: Option<DataLayout>,
}

impl std::ops::Index<Id> for Rule {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}

impl Rule {
    /// Walks recurse over a rule, and real ones have a few dozen nodes.
    pub(crate) const MAX_NODES: usize = 600;

    pub(crate) fn add(&mut self, kind: Kind, args: Vec<Id>, name: &str, place: Place) -> Id {
        self.nodes.push(Node { kind, args, name: name.to_owned(), place });
        self.nodes.len() - 1
    }

    pub(crate) fn add_void(&mut self, pointer: Id, place: Place) -> Id {
        self.add(Kind::Inst(Opcode::Void, Flags::empty()), vec![pointer], "", place)
    }

    pub(crate) fn root(&self) -> Id {
        *self.source.last().expect("a rule has a source")
    }

    pub(crate) fn replacement(&self) -> Id {
        *self.target.last().expect("a rule has a target")
    }

    /// `roots` and all that they use, oldest first.
    pub(crate) fn cone(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let (mut seen, mut pending) = (vec![false; self.nodes.len()], Vec::from_iter(roots));
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut seen[id], true) {
                pending.extend(&self[id].args);
            }
        }
        (0..seen.len()).filter(|&id| seen[id]).collect()
    }

    /// The nodes that edits have left in use.
    pub(crate) fn live(&self) -> Vec<Id> {
        self.cone(self.source.iter().chain(&self.target).copied().chain(self.clauses.iter().map(|clause| clause.root)))
    }

    /// The same, each after its operands, which an edit may have added later.
    pub(crate) fn in_order(&self) -> Vec<Id> {
        let mut live = self.live();
        live.sort_by_cached_key(|&id| self.cone([id]).len());
        live
    }

    pub(crate) fn live_of_kind(&self, kind: &Kind) -> Vec<Id> {
        self.live().into_iter().filter(|&id| self[id].kind == *kind).collect()
    }

    /// Whether the value is known when the fold runs.
    pub(crate) fn is_constant(&self, id: Id) -> bool {
        let (mut seen, mut pending) = (vec![false; self.nodes.len()], vec![id]);
        while let Some(id) = pending.pop() {
            match self[id].kind {
                _ if std::mem::replace(&mut seen[id], true) => {}
                Kind::Input => return false,
                Kind::Inst(ref opcode, _) if self.source.contains(&id) || opcode.has_place() => return false,
                Kind::Builtin(builtin) if builtin.is_constant_of_any_value() => {}
                _ => pending.extend(&self[id].args),
            }
        }
        true
    }

    /// The name as the author wrote it.
    pub(crate) fn label(&self, id: Id) -> String {
        let node = &self[id];
        match &node.kind {
            Kind::Constant => node.name.clone(),
            _ if self.is_store(id) => format!("the store on line {}", node.place.line),
            _ if node.name.is_empty() => format!("the expression at {}:{}", node.place.line, node.place.column),
            _ => format!("%{}", node.name),
        }
    }

    pub(crate) fn flags(&self, id: Id) -> Flags {
        if let Kind::Inst(_, flags) = self[id].kind { flags } else { Flags::empty() }
    }

    pub(crate) fn opcode(&self, id: Id) -> Option<&Opcode> {
        if let Kind::Inst(opcode, _) = &self[id].kind { Some(opcode) } else { None }
    }

    pub(crate) fn literal(&self, id: Id) -> Option<&Literal> {
        if let Kind::Literal(literal) = &self[id].kind { Some(literal) } else { None }
    }

    /// The first instruction that takes the second member of this value.
    pub(crate) fn second_member(&self, pair: Id) -> Option<Id> {
        self.live().into_iter().find(|&id| self.opcode(id) == Some(&Opcode::Extract(1)) && self[id].args == [pair])
    }

    pub(crate) fn with_flags(&self, id: Id, new: Flags) -> Self {
        let mut rule = self.clone();
        if let Kind::Inst(_, flags) = &mut rule.nodes[id].kind {
            *flags = new;
        }
        rule
    }

    pub(crate) fn replace_uses(&mut self, old: Id, new: Id) {
        self.nodes.iter_mut().flat_map(|node| &mut node.args).filter(|arg| **arg == old).for_each(|arg| *arg = new);
    }

    pub(crate) fn without_clause(&self, root: Id) -> Self {
        let mut rule = self.clone();
        rule.clauses.retain(|clause| clause.root != root);
        rule
    }

    /// Whether an input or a constant is never undef or poison.
    pub(crate) fn is_defined(&self, id: Id) -> bool {
        self.defined.contains(&id) || self.asserts(Builtin::Defined, id)
    }

    /// Whether it is straight-line code on scalars, which then holds lane by lane too.
    pub(crate) fn is_plain(&self) -> bool {
        self.vectors.is_empty() && self.live().into_iter().all(|id| self[id].kind.is_plain())
    }

    /// Whether the precondition says `builtin` of this value outright.
    pub(crate) fn asserts(&self, builtin: Builtin, id: Id) -> bool {
        self.clauses.iter().any(|it| self[it.root].kind == Kind::Builtin(builtin) && self[it.root].args == [id])
    }
}
