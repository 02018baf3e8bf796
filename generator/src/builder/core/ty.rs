//! Types as plain values, which are interned only when an instruction needs them.

use gepard_ir::{FloatKind, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Void,
    Int(u32),
    Float(FloatKind),
    Ptr,
    /// A pointer into an address space other than 0. Only places have this type.
    Far(u32),
    /// A struct or an array.
    Aggregate(TypeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ty {
    pub kind: Kind,
    pub lanes: Option<u32>,
}

impl Ty {
    pub const VOID: Ty = Ty::of(Kind::Void);
    pub const BOOL: Ty = Ty::int(1);
    pub const BYTE: Ty = Ty::int(8);
    pub const PTR: Ty = Ty::of(Kind::Ptr);

    pub const fn of(kind: Kind) -> Ty {
        Ty { kind, lanes: None }
    }

    pub const fn int(bits: u32) -> Ty {
        Ty::of(Kind::Int(bits))
    }

    /// The same shape with other elements.
    pub fn with(self, kind: Kind) -> Ty {
        Ty { kind, ..self }
    }

    pub fn with_bits(self, bits: u32) -> Ty {
        self.with(Kind::Int(bits))
    }

    pub fn vector(self, lanes: u32) -> Ty {
        Ty { lanes: Some(lanes), ..self }
    }

    pub fn element(self) -> Ty {
        Ty::of(self.kind)
    }

    pub fn is_int(self) -> bool {
        matches!(self.kind, Kind::Int(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float(_))
    }

    pub fn is_number(self) -> bool {
        self.is_int() || self.is_float()
    }

    pub fn is_vector(self) -> bool {
        self.lanes.is_some()
    }

    /// The width of a number or of a vector's numbers; otherwise 0.
    pub fn bits(self) -> u32 {
        match self.kind {
            Kind::Int(bits) => bits,
            Kind::Float(kind) => kind.bits(),
            _ => 0,
        }
    }

    /// Whether any bytes may be read as this type. That is undefined for a part of a byte.
    pub fn fills_bytes(self) -> bool {
        self.bits().is_multiple_of(8)
    }

    /// The type's part of an intrinsic's name.
    pub fn suffix(self) -> String {
        let element = match self.kind {
            Kind::Int(bits) => format!("i{bits}"),
            Kind::Float(FloatKind::BFloat) => "bf16".into(),
            Kind::Float(kind) => format!("f{}", kind.bits()),
            Kind::Ptr => "p0".into(),
            Kind::Far(space) => format!("p{space}"),
            Kind::Aggregate(id) => format!("s{}", id.as_u32()),
            Kind::Void => "void".into(),
        };
        match self.lanes {
            Some(lanes) => format!("v{lanes}{element}"),
            None => element,
        }
    }
}
