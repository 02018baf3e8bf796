use super::{ConstId, GlobalId, Op, TypeId};
use crate::ApInt;
use cranelift_entity::EntityRef;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Const {
    pub ty: TypeId,
    pub kind: ConstKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    Int(ApInt),
    /// The bit pattern in the type's own format.
    Float(ApInt),
    /// `null`, `none` or `zeroinitializer`. Scalar numbers are always `Int` or `Float`.
    Zero,
    Undef,
    Poison,
    /// The address of a variable, function or alias.
    Global(GlobalId),
    /// A struct, array or fixed vector; `splat (...)` is expanded.
    Aggregate(Vec<ConstId>),
    /// `c"..."`.
    Bytes(Vec<u8>),
    /// A constant expression, whose operands are those of the instruction with the same `op`.
    Expr {
        op: Op,
        operands: Vec<ConstId>,
    },
    /// A form kept only to be printed again (`blockaddress`, `ptrauth`, a scalable `splat`...), with the
    /// constants that it mentions.
    Other {
        keyword: String,
        operands: Vec<ConstId>,
        label: Option<String>,
    },
}

impl ConstKind {
    /// The constants that it is made of.
    pub fn parts(&self) -> &[ConstId] {
        match self {
            Self::Aggregate(parts) | Self::Expr { operands: parts, .. } | Self::Other { operands: parts, .. } => parts,
            _ => &[],
        }
    }
}

/// The interned constants of a module. Expressions share their parts, so walk them with a memo.
#[derive(Clone, Debug, Default)]
pub struct Consts {
    table: IndexSet<Const, FxBuildHasher>,
}

impl Consts {
    pub fn intern(&mut self, ty: TypeId, kind: ConstKind) -> ConstId {
        ConstId::new(self.table.insert_full(Const { ty, kind }).0)
    }

    /// All constants, each after its parts.
    pub fn iter(&self) -> impl Iterator<Item = (ConstId, &Const)> {
        self.table.iter().enumerate().map(|(index, constant)| (ConstId::new(index), constant))
    }
}

impl std::ops::Index<ConstId> for Consts {
    type Output = Const;

    fn index(&self, id: ConstId) -> &Const {
        &self.table[id.index()]
    }
}
