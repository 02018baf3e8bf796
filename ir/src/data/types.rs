use super::TypeId;
use crate::table::keywords::keywords;
use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

keywords!(FloatKind {
    Half = "half", BFloat = "bfloat", Float = "float", Double = "double",
    X86Fp80 = "x86_fp80", Fp128 = "fp128", PpcFp128 = "ppc_fp128",
});

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    /// So many bits of memory, with their poison and provenance.
    Byte(u32),
    Float(FloatKind),
    /// A pointer into the given address space.
    Ptr(u32),
    Vector {
        element: TypeId,
        len: u32,
        scalable: bool,
    },
    Array {
        element: TypeId,
        len: u64,
    },
    /// A literal struct, or an identified one if it has a name.
    Struct {
        name: Option<String>,
        fields: Vec<TypeId>,
        packed: bool,
    },
    /// An identified struct without a body.
    Opaque(String),
    Function {
        ret: TypeId,
        params: Vec<TypeId>,
        variadic: bool,
    },
    Label,
    Metadata,
    Token,
    /// A type that only a target understands (`x86_amx`, `target("...")`), as it is spelled.
    Target(String),
}

impl Type {
    /// The types that it is made of.
    pub fn parts(&self) -> impl Iterator<Item = TypeId> {
        let (first, rest): (_, &[TypeId]) = match self {
            Type::Vector { element, .. } | Type::Array { element, .. } => (Some(*element), &[]),
            Type::Struct { fields, .. } => (None, fields),
            Type::Function { ret, params, .. } => (Some(*ret), params),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }
}

/// The interned types of a module: two types are the same exactly when their ids are.
#[derive(Clone, Debug)]
pub struct Types {
    table: PrimaryMap<TypeId, Type>,
    ids: FxHashMap<Type, TypeId>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Self { table: PrimaryMap::new(), ids: FxHashMap::default() };
        types.intern(Type::Ptr(0));
        types.intern(Type::Metadata);
        types
    }
}

impl Types {
    // The types of special operands are in every table, so that asking for them changes nothing.
    pub(crate) const PTR: TypeId = TypeId(0);
    pub(crate) const METADATA: TypeId = TypeId(1);

    pub fn intern(&mut self, ty: Type) -> TypeId {
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let id = self.table.push(ty.clone());
        self.ids.insert(ty, id);
        id
    }

    /// All types, each after its parts.
    pub fn iter(&self) -> impl Iterator<Item = (TypeId, &Type)> {
        self.table.iter()
    }

    pub fn void(&mut self) -> TypeId {
        self.intern(Type::Void)
    }

    pub fn int(&mut self, bits: u32) -> TypeId {
        self.intern(Type::Int(bits))
    }

    pub fn ptr(&mut self, address_space: u32) -> TypeId {
        self.intern(Type::Ptr(address_space))
    }

    pub fn vector(&mut self, element: TypeId, len: u32) -> TypeId {
        self.intern(Type::Vector { element, len, scalable: false })
    }

    /// A vector's element type, or the type itself.
    pub fn scalar(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            Type::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// A vector of `element` as long as `shape`, or `element` itself if `shape` is no vector.
    pub fn with_element(&mut self, shape: TypeId, element: TypeId) -> TypeId {
        match self[shape] {
            Type::Vector { len, scalable, .. } => self.intern(Type::Vector { element, len, scalable }),
            _ => element,
        }
    }

    /// The member that the indices of an `extractvalue` or `insertvalue` select.
    pub fn nested_member(&self, aggregate: TypeId, indices: &[u32]) -> Option<TypeId> {
        indices.iter().try_fold(aggregate, |ty, &index| match self[ty] {
            Type::Array { element, len } => (u64::from(index) < len).then_some(element),
            Type::Struct { .. } => self.member(ty, index.into()),
            _ => None,
        })
    }

    /// The length of a vector type.
    pub fn lanes(&self, ty: TypeId) -> Option<u32> {
        match self[ty] {
            Type::Vector { len, .. } => Some(len),
            _ => None,
        }
    }

    /// Whether its size is a multiple of `vscale`.
    pub fn is_scalable(&self, ty: TypeId) -> bool {
        match &self[ty] {
            Type::Vector { scalable, .. } => *scalable,
            Type::Array { element, .. } => self.is_scalable(*element),
            // The members of such a struct are all scalable vectors.
            Type::Struct { fields, .. } => {
                fields.iter().any(|&it| matches!(self[it], Type::Vector { scalable: true, .. }))
            }
            _ => false,
        }
    }

    /// The width of an integer type or of an integer vector's elements.
    pub fn int_bits(&self, ty: TypeId) -> Option<u32> {
        match self[self.scalar(ty)] {
            Type::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// The type of a struct's field, or of an array's or a vector's elements.
    pub fn member(&self, ty: TypeId, index: u64) -> Option<TypeId> {
        match &self[ty] {
            Type::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(*element),
            _ => None,
        }
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.table[id]
    }
}
