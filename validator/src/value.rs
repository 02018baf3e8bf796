//! Run-time values. Vectors and aggregates are flat lists of scalars, each with its own poison flag.

use crate::term::{FALSE, Graph, Term};
use gepard_ir::{FloatKind, Module, Type, TypeId};
use smallvec::SmallVec;

/// A number, a pointer, or a byte of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    /// A number's or a byte's bits, or a pointer's offset in its block.
    pub bits: Term,
    pub poison: Term,
    /// A pointer's or a byte's provenance; `FALSE` in a number.
    pub block: Term,
    /// Which parameters a pointer is based on; `FALSE` in a number.
    pub origin: Term,
}

/// `Scalar::origin` is a set of marks, one for each parameter about which a running function promises something.
pub mod origin {
    pub const BITS: u32 = 64;
    pub const NONE: u64 = 0;
    /// It came from an integer or round a loop, so it may be based on any that has gone that way.
    pub const UNKNOWN: u64 = 1 << 63;
    /// The bits from here up to `UNKNOWN` are not all zero if the pointer was cast from another address space.
    pub const FIRST_CAST_BIT: u32 = 59;
    pub const CAST: u64 = UNKNOWN - (1 << FIRST_CAST_BIT);
    /// Only its provenance for reading was captured.
    pub const READ_ONLY: u64 = 1 << (FIRST_CAST_BIT - 1);
    /// An input sets it in a pointer of unknown origin, so that two such are not taken to be based alike.
    pub const LINEAGE: u64 = READ_ONLY >> 1;
    /// The bits that number a set of parameters.
    pub const MARKS: u64 = LINEAGE - 1;
}

pub type Value = SmallVec<[Scalar; 1]>;

impl Scalar {
    pub fn number(bits: Term, poison: Term) -> Self {
        Self { bits, poison, block: FALSE, origin: FALSE }
    }

    pub fn is_pointer(self) -> bool {
        self.block != FALSE
    }

    pub fn or_poison(self, g: &Graph, poison: Term) -> Self {
        Self { poison: g.or(self.poison, poison), ..self }
    }

    pub fn terms(self) -> [Term; 4] {
        [self.bits, self.poison, self.block, self.origin]
    }

    pub fn terms_mut(&mut self) -> [&mut Term; 4] {
        [&mut self.bits, &mut self.poison, &mut self.block, &mut self.origin]
    }

    pub fn from_terms(terms: &[Term]) -> Self {
        Self { bits: terms[0], poison: terms[1], block: terms[2], origin: terms[3] }
    }

    pub fn select(g: &Graph, condition: Term, then: Self, otherwise: Self) -> Self {
        let (then, otherwise) = (then.terms(), otherwise.terms());
        Self::from_terms(&[0, 1, 2, 3].map(|part| g.ite(condition, then[part], otherwise[part])))
    }
}

pub fn select(g: &Graph, condition: Term, then: &[Scalar], otherwise: &[Scalar]) -> Value {
    then.iter().zip(otherwise).map(|(&then, &otherwise)| Scalar::select(g, condition, then, otherwise)).collect()
}

/// The type of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    Int(u32),
    Float(FloatKind),
    /// In address space 0.
    Pointer,
    /// In another one.
    PointerIn(u32),
    /// The bits of one byte of the byte type. Its [provenance](Self::Provenance) follows it.
    Byte,
    /// A pointer to the start of an object, or poison if the byte is part of a number or of null, or undef.
    Provenance,
}

impl Leaf {
    pub fn pointer(space: u32) -> Self {
        if space == 0 { Self::Pointer } else { Self::PointerIn(space) }
    }

    pub fn space(self) -> Option<u32> {
        match self {
            Self::Pointer | Self::Provenance => Some(0),
            Self::PointerIn(space) => Some(space),
            Self::Int(_) | Self::Float(_) | Self::Byte => None,
        }
    }

    pub fn is_pointer(self) -> bool {
        self.space().is_some()
    }

    pub fn bits(self, pointer_bits: u32) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::Float(kind) => kind.bits(),
            Self::Byte => 8,
            Self::Pointer | Self::PointerIn(_) | Self::Provenance => pointer_bits,
        }
    }
}

/// Scalars that lie together in memory: one, a byte with its provenance, or the lanes of a vector that share bytes.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub offset: u64,
    pub leaf: Leaf,
    pub lanes: usize,
}

/// A type, flattened.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub leaves: Vec<Leaf>,
    pub pieces: Vec<Piece>,
    /// The bytes that a store writes.
    pub size: u64,
}

const MAX_SCALARS: usize = 4096;
const MAX_INT_BITS: u32 = 1 << 16;

impl Shape {
    /// The error names what has no semantics.
    pub fn new(module: &Module, ty: TypeId) -> Result<Self, String> {
        let mut shape = Self { size: module.layout.store_size(&module.types, ty).unwrap_or(0), ..Self::default() };
        shape.add(module, ty, 0)?;
        Ok(shape)
    }

    pub fn of_scalar(leaf: Leaf, size: u64) -> Self {
        Self { leaves: vec![leaf], pieces: vec![Piece { offset: 0, leaf, lanes: 1 }], size }
    }

    fn add(&mut self, module: &Module, ty: TypeId, offset: u64) -> Result<(), String> {
        let (types, layout) = (&module.types, &module.layout);
        let too_many = || Err(format!("a value of more than {MAX_SCALARS} scalars"));
        if self.leaves.len() > MAX_SCALARS {
            return too_many();
        }
        match &types[ty] {
            Type::Void => {}
            Type::Struct { .. } | Type::Array { .. } if layout.alloc_size(types, ty) == Some(0) => {}
            Type::Struct { fields, .. } => {
                for (index, &field) in fields.iter().enumerate() {
                    self.add(module, field, offset + layout.field_offset(types, ty, index).unwrap_or(0))?;
                }
            }
            Type::Array { element, len } => {
                let stride = layout.alloc_size(types, *element).unwrap_or(0);
                (0..*len).try_for_each(|index| self.add(module, *element, offset + index * stride))?;
            }
            Type::Byte(bits) if bits.is_multiple_of(8) && *bits as usize <= MAX_SCALARS => {
                for index in 0..u64::from(bits / 8) {
                    self.leaves.extend([Leaf::Byte, Leaf::Provenance]);
                    self.pieces.push(Piece { offset: offset + index, leaf: Leaf::Byte, lanes: 2 });
                }
            }
            Type::Vector { element, len, scalable } if !scalable || layout.vscale.is_some() => {
                let parts = layout.vscale.filter(|_| *scalable).unwrap_or(1);
                let (leaf, lanes) = (leaf_of(module, *element)?, *len as usize * parts as usize);
                if lanes > MAX_SCALARS {
                    return too_many();
                }
                let bits = u64::from(leaf.bits(layout.pointer_bits(leaf.space().unwrap_or(0))));
                self.leaves.extend(std::iter::repeat_n(leaf, lanes));
                match bits % 8 {
                    0 => self.pieces.extend((0..lanes as u64).map(|lane| Piece {
                        offset: offset + lane * bits / 8,
                        leaf,
                        lanes: 1,
                    })),
                    _ => self.pieces.push(Piece { offset, leaf, lanes }),
                }
            }
            _ => {
                let leaf = leaf_of(module, ty)?;
                self.leaves.push(leaf);
                self.pieces.push(Piece { offset, leaf, lanes: 1 });
            }
        }
        Ok(())
    }
}

fn leaf_of(module: &Module, ty: TypeId) -> Result<Leaf, String> {
    match module.types[ty] {
        Type::Int(bits) if bits <= MAX_INT_BITS => Ok(Leaf::Int(bits)),
        Type::Float(kind) => Ok(Leaf::Float(kind)),
        Type::Ptr(space) => Ok(Leaf::pointer(space)),
        // These are only handed from call to call.
        Type::Token | Type::Target(_) => Ok(Leaf::Int(64)),
        _ => Err(format!("the type {}", module.type_text(ty))),
    }
}
