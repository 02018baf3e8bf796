use super::TypeId;
use crate::{ApInt, AttributeKind};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ModRef: u8 {
        const READ = 1;
        const WRITE = 2;
    }
}

/// `memory(...)`. The parser also upgrades a function's `readonly`, `argmemonly` and their kin to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects {
    pub argument: ModRef,
    pub inaccessible: ModRef,
    pub errno: ModRef,
    pub target: [ModRef; 2],
    pub other: ModRef,
}

impl MemoryEffects {
    /// With this access to every location too.
    pub fn widened(self, access: ModRef) -> Self {
        Self {
            argument: self.argument | access,
            inaccessible: self.inaccessible | access,
            errno: self.errno | access,
            target: self.target.map(|it| it | access),
            other: self.other | access,
        }
    }

    /// Whether it allows all that the other does.
    pub fn contains(self, other: Self) -> bool {
        let all = |it: Self| [it.argument, it.inaccessible, it.errno, it.target[0], it.target[1], it.other];
        all(self).into_iter().zip(all(other)).all(|(own, other)| own.contains(other))
    }

    pub const fn everywhere(access: ModRef) -> Self {
        Self { argument: access, inaccessible: access, errno: access, target: [access; 2], other: access }
    }
}

bitflags::bitflags! {
    /// What of a pointer may be captured. `ADDRESS` includes `ADDRESS_IS_NULL`, and `PROVENANCE` includes
    /// `READ_PROVENANCE`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Captured: u8 {
        const ADDRESS_IS_NULL = 1;
        const ADDRESS = 3;
        const READ_PROVENANCE = 4;
        const PROVENANCE = 12;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// A bare keyword: `noundef`, `nounwind`...
    Flag(AttributeKind),
    /// A keyword with one number: `align`, `dereferenceable`, `dereferenceable_or_null`, `alignstack`.
    Int(AttributeKind, u64),
    /// A keyword with a type: `byval`, `sret`, `elementtype`...
    Type(AttributeKind, TypeId),
    /// `"key"` or `"key"="value"`.
    Text(String, Option<String>),
    Memory(MemoryEffects),
    /// `captures(...)`; the parser upgrades `nocapture` to it.
    Captures {
        other: Captured,
        ret: Captured,
    },
    /// From the first bound up to, but without, the second, wrapping.
    Range(ApInt, ApInt),
    /// The test mask of `llvm.is.fpclass`.
    NoFpClass(u16),
    Initializes(Vec<(i64, i64)>),
    AllocSize(u32, Option<u32>),
    /// Any other known keyword, with the text between its parentheses: `allockind`, `uwtable`, `vscale_range`...
    Other(AttributeKind, String),
    /// A keyword that is not in the table, with the text between its parentheses. Only a group can hold one.
    Unknown {
        keyword: String,
        arguments: Option<String>,
    },
}

impl Attribute {
    /// `None` for a string attribute or an unknown keyword.
    pub fn kind(&self) -> Option<AttributeKind> {
        Some(match self {
            Self::Flag(kind) | Self::Int(kind, _) | Self::Type(kind, _) | Self::Other(kind, _) => *kind,
            Self::Memory(_) => AttributeKind::Memory,
            Self::Captures { .. } => AttributeKind::Captures,
            Self::Range(..) => AttributeKind::Range,
            Self::NoFpClass(_) => AttributeKind::NoFpClass,
            Self::Initializes(_) => AttributeKind::Initializes,
            Self::AllocSize(..) => AttributeKind::AllocSize,
            Self::Text(..) | Self::Unknown { .. } => return None,
        })
    }

    /// The keyword, or a string attribute's key, for a message.
    pub fn name(&self) -> &str {
        match self {
            Self::Text(name, _) | Self::Unknown { keyword: name, .. } => name,
            _ => self.kind().map_or("", AttributeKind::keyword),
        }
    }
}

/// The attributes of a function, a parameter or a result, with attribute groups expanded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes(pub Vec<Attribute>);

impl Attributes {
    /// The least and the greatest `vscale` that `vscale_range` allows. The latter is `u32::MAX` if there is none.
    pub fn vscale_range(&self) -> Option<[u32; 2]> {
        let Attribute::Other(_, text) = self.get(AttributeKind::VscaleRange)? else { return None };
        let mut bounds = text.split(',').map(|bound| bound.trim().parse::<u32>().ok());
        let least = bounds.next()??;
        Some([least, bounds.next().unwrap_or(Some(least)).map(|most| if most == 0 { u32::MAX } else { most })?])
    }

    /// String attributes are found by `text`.
    pub fn get(&self, kind: AttributeKind) -> Option<&Attribute> {
        self.0.iter().find(|attribute| attribute.kind() == Some(kind))
    }

    pub fn has(&self, kind: AttributeKind) -> bool {
        self.get(kind).is_some()
    }

    pub fn int(&self, kind: AttributeKind) -> Option<u64> {
        match self.get(kind)? {
            Attribute::Int(_, value) => Some(*value),
            _ => None,
        }
    }

    pub fn ty(&self, kind: AttributeKind) -> Option<TypeId> {
        match self.get(kind)? {
            Attribute::Type(_, ty) => Some(*ty),
            _ => None,
        }
    }

    /// The value of a string attribute; empty if it has none.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.iter().find_map(|attribute| match attribute {
            Attribute::Text(name, value) if name == key => Some(value.as_deref().unwrap_or("")),
            _ => None,
        })
    }
}
