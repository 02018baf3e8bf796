use super::{ConstId, MdId};
use crate::MetadataKind;

/// A metadata operand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    Null,
    Node(MdId),
    String(Vec<u8>),
    Const(ConstId),
    /// A field of a specialized node that is no metadata (a number, a keyword, flags), as it is spelled.
    Word(String),
}

/// Nodes are not interned: two ids may hold equal contents.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MdNode {
    Tuple {
        distinct: bool,
        operands: Vec<Metadata>,
    },
    /// `!DILocation(line: 1, ...)` and its kin; fields of `!DIExpression` have no names.
    Specialized {
        distinct: bool,
        kind: String,
        fields: Vec<(Option<String>, Metadata)>,
    },
}

impl MdNode {
    /// A tuple's operands, or the values of a specialized node's fields.
    pub fn operands(&self) -> impl Iterator<Item = &Metadata> {
        let (operands, fields): (&[_], &[_]) = match self {
            Self::Tuple { operands, .. } => (operands, &[]),
            Self::Specialized { fields, .. } => (&[], fields),
        };
        operands.iter().chain(fields.iter().map(|(_, value)| value))
    }
}

/// `!kind !node` on an instruction or a global.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attachment {
    pub kind: MetadataKind,
    pub node: MdId,
}
