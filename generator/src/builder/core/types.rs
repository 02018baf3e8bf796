//! Between [`Ty`] and the module's types, and what the data layout says of them.

use super::{Kind, Ty};
use crate::builder::Builder;
use gepard_ir::{Type, TypeId};

/// A field of a struct, or an element of an array.
#[derive(Clone, Copy)]
pub struct Member {
    pub offset: u64,
    pub ty: Ty,
}

impl Builder<'_> {
    pub fn intern(&mut self, ty: Ty) -> TypeId {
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

    pub fn describe(&self, id: TypeId) -> Ty {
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
    pub fn stride(&mut self, ty: Ty) -> u64 {
        let id = self.intern(ty);
        self.module.layout.alloc_size(&self.module.types, id).unwrap_or(1)
    }

    /// How many bytes an access of `ty` touches.
    pub fn extent(&mut self, ty: Ty) -> u64 {
        let id = self.intern(ty);
        self.module.layout.store_size(&self.module.types, id).unwrap_or(1)
    }

    pub fn members(&mut self, ty: Ty) -> Vec<Member> {
        let Kind::Aggregate(id) = ty.kind else { return Vec::new() };
        match &self.module.types[id] {
            Type::Struct { fields, .. } => {
                let offset = |index| self.module.layout.field_offset(&self.module.types, id, index).unwrap_or(0);
                fields
                    .iter()
                    .enumerate()
                    .map(|(index, &field)| Member { offset: offset(index), ty: self.describe(field) })
                    .collect()
            }
            &Type::Array { element, len } => {
                let element = self.describe(element);
                let stride = self.stride(element);
                (0..len).map(|index| Member { offset: index * stride, ty: element }).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn index_type(&self) -> Ty {
        Ty::int(self.module.layout.index_bits(0))
    }

    /// The integer as wide as a pointer.
    pub fn address_type(&self) -> Ty {
        Ty::int(self.module.layout.pointer_bits(0))
    }

    pub fn struct_of(&mut self, fields: &[Ty]) -> Ty {
        let fields = fields.iter().map(|&field| self.intern(field)).collect();
        Ty::of(Kind::Aggregate(self.module.types.intern(Type::Struct { name: None, fields, packed: false })))
    }

    pub fn packed_struct_of(&mut self, fields: &[Ty]) -> Ty {
        let fields = fields.iter().map(|&field| self.intern(field)).collect();
        Ty::of(Kind::Aggregate(self.module.types.intern(Type::Struct { name: None, fields, packed: true })))
    }

    pub fn array_of(&mut self, element: Ty, len: u64) -> Ty {
        let element = self.intern(element);
        Ty::of(Kind::Aggregate(self.module.types.intern(Type::Array { element, len })))
    }
}
