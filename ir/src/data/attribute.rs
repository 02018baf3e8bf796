use super::TypeId;
use crate::ApInt;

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
    Flag(String),
    /// A keyword with one number: `align`, `dereferenceable`, `dereferenceable_or_null`, `alignstack`.
    Int(String, u64),
    /// A keyword with a type: `byval`, `sret`, `elementtype`...
    Type(String, TypeId),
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
    /// Any other keyword, with the text between its parentheses: `allockind`, `uwtable`, `vscale_range`...
    Other(String, String),
}

impl Attribute {
    /// The keyword, or a string attribute's key.
    pub fn name(&self) -> &str {
        match self {
            Self::Flag(name) | Self::Int(name, _) | Self::Type(name, _) | Self::Text(name, _) => name,
            Self::Other(name, _) => name,
            Self::Memory(_) => "memory",
            Self::Captures { .. } => "captures",
            Self::Range(..) => "range",
            Self::NoFpClass(_) => "nofpclass",
            Self::Initializes(_) => "initializes",
            Self::AllocSize(..) => "allocsize",
        }
    }
}

/// The attributes of a function, a parameter or a result, with attribute groups expanded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes(pub Vec<Attribute>);

impl Attributes {
    /// The keyword attribute of this name. String attributes are found by `text`.
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.0.iter().find(|attribute| attribute.name() == name && !matches!(attribute, Attribute::Text(..)))
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn int(&self, name: &str) -> Option<u64> {
        match self.get(name)? {
            Attribute::Int(_, value) => Some(*value),
            _ => None,
        }
    }

    pub fn ty(&self, name: &str) -> Option<TypeId> {
        match self.get(name)? {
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
