//! Types as plain values, interned only when an instruction needs them, and the choice of types.

use super::Builder;
use gepard_ir::{FloatKind, Type, TypeId};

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

impl Builder<'_> {
    pub(super) fn intern(&mut self, ty: Ty) -> TypeId {
        let types = &mut self.module.types;
        let element = match ty.kind {
            Kind::Void => types.void(),
            Kind::Int(bits) => types.int(bits),
            Kind::Float(kind) => types.intern(Type::Float(kind)),
            Kind::Ptr => types.ptr(0),
            Kind::Far(space) => types.ptr(space),
            Kind::Aggregate(id) => id,
        };
        ty.lanes.map_or(element, |lanes| types.vector(element, lanes))
    }

    pub(super) fn describe(&self, id: TypeId) -> Ty {
        match self.module.types[id] {
            Type::Void => Ty::VOID,
            Type::Int(bits) => Ty::int(bits),
            Type::Float(kind) => Ty::of(Kind::Float(kind)),
            Type::Ptr(0) => Ty::PTR,
            Type::Ptr(space) => Ty::of(Kind::Far(space)),
            Type::Vector { element, len, .. } => self.describe(element).vector(len),
            _ => Ty::of(Kind::Aggregate(id)),
        }
    }

    /// The distance between two elements of an array of `ty`.
    pub(super) fn stride(&mut self, ty: Ty) -> u64 {
        let id = self.intern(ty);
        self.module.layout.alloc_size(&self.module.types, id).unwrap_or(1)
    }

    /// How many bytes an access of `ty` touches.
    pub(super) fn extent(&mut self, ty: Ty) -> u64 {
        let id = self.intern(ty);
        self.module.layout.store_size(&self.module.types, id).unwrap_or(1)
    }

    /// The offset and type of each of an aggregate's members.
    pub(super) fn members(&mut self, ty: Ty) -> Vec<(u64, Ty)> {
        let Kind::Aggregate(id) = ty.kind else { return Vec::new() };
        match &self.module.types[id] {
            Type::Struct { fields, .. } => {
                let offset = |index| self.module.layout.field_offset(&self.module.types, id, index).unwrap_or(0);
                fields.iter().enumerate().map(|(index, &field)| (offset(index), self.describe(field))).collect()
            }
            &Type::Array { element, len } => {
                let element = self.describe(element);
                let stride = self.stride(element);
                (0..len).map(|index| (index * stride, element)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn index_type(&self) -> Ty {
        Ty::int(self.module.layout.index_bits(0))
    }

    /// The integer as wide as a pointer.
    pub(super) fn address_type(&self) -> Ty {
        Ty::int(self.module.layout.pointer_bits(0))
    }

    pub(super) fn width(&self) -> u32 {
        self.features.widths[self.dice.weighted(&[(7, 0), (2, 1), (1, 2)])]
    }

    /// A width that is not `bits`, for the other side of a cast.
    pub(super) fn other_width(&self, bits: u32) -> u32 {
        let chosen = match self.dice.weighted(&[(6, 0), (2, 1), (1, 2), (1, 3)]) {
            0 => self.dice.any(self.features.widths.into_iter().filter(|&width| width != bits)),
            1 => Some(1),
            2 => Some(bits / 2),
            _ => Some(bits * 2).filter(|&width| width <= 64),
        };
        chosen.filter(|&width| width != bits && width > 0).unwrap_or(if bits == 8 { 16 } else { 8 })
    }

    pub(super) fn scalar_type(&self) -> Ty {
        match self.features.float {
            Some(kind) if self.dice.chance(65) => Ty::of(Kind::Float(kind)),
            _ => Ty::int(self.width()),
        }
    }

    /// An integer or a float, or a vector of them.
    pub(super) fn number_type(&self) -> Ty {
        Ty { lanes: self.features.lanes.filter(|_| self.dice.chance(65)), ..self.scalar_type() }
    }

    /// A number that can be read from any bytes.
    pub(super) fn stored_type(&self) -> Ty {
        let ty = self.number_type();
        if ty.fills_bytes() && self.dice.chance(70) { ty } else { Ty::int(self.dice.pick(&[8, 16, 32, 32, 64])) }
    }

    pub(super) fn struct_of(&mut self, fields: &[Ty], packed: bool) -> Ty {
        let fields = fields.iter().map(|&field| self.intern(field)).collect();
        Ty::of(Kind::Aggregate(self.module.types.intern(Type::Struct { name: None, fields, packed })))
    }

    pub(super) fn array_of(&mut self, element: Ty, len: u64) -> Ty {
        let element = self.intern(element);
        Ty::of(Kind::Aggregate(self.module.types.intern(Type::Array { element, len })))
    }

    /// An aggregate to be used as a value, with `member` in it if one is given.
    pub(super) fn record_type(&mut self, member: Option<Ty>) -> Ty {
        let first = member.unwrap_or_else(|| self.scalar_type());
        if self.dice.chance(25) {
            return self.array_of(first, 2);
        }
        let other = if self.dice.chance(30) { Ty::BOOL } else { self.scalar_type() };
        let (first, second) = self.dice.swap(50, first, other);
        self.struct_of(&[first, second], false)
    }

    /// The type of an object or of a GEP's source: often padded, sometimes nested or packed.
    pub(super) fn object_type(&mut self, depth: u32) -> Ty {
        if depth == 0 || self.dice.chance(30) {
            return self.stored_type();
        }
        let first = self.object_type(depth - 1);
        if self.dice.chance(45) {
            let len = if self.stride(first) > 8 { self.dice.between(1, 2) } else { self.dice.between(1, 4) };
            return self.array_of(first, len.into());
        }
        let mut fields = vec![first, self.stored_type()];
        if self.dice.chance(25) {
            fields.push(self.stored_type());
        }
        fields.rotate_left(self.dice.below(2) as usize);
        self.struct_of(&fields, self.dice.chance(12))
    }
}
