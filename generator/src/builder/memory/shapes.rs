//! Type-based alias tags.
//!
//! A program has a C-like type system: scalars below `char`, a struct of two scalars, and a struct that holds that one.
//! An object gets one of these shapes, and each access of one of its fields one of the tags that are right for it. So
//! tags clash only on inputs whose objects overlap, or where a branch that may not run uses a wrong one on purpose.

use crate::builder::core::{Ty, Val};
use crate::builder::objects::{FieldId, Marks, Place, ShapeId};
use crate::builder::{Builder, types};
use gepard_ir::{MdId, Metadata, MetadataKind};

/// The types of the program's objects, which all its functions share.
#[derive(Default)]
pub struct Shapes(Vec<Shape>);

impl Shapes {
    pub fn ty(&self, shape: ShapeId) -> Ty {
        self.0[shape.0].ty
    }

    pub fn fields(&self, shape: ShapeId) -> &[Field] {
        &self.0[shape.0].fields
    }

    fn add(&mut self, shape: Shape) -> ShapeId {
        self.0.push(shape);
        ShapeId(self.0.len() - 1)
    }
}

/// The type of an object: a struct, or an array of one scalar.
struct Shape {
    ty: Ty,
    node: MdId,
    fields: Vec<Field>,
}

#[derive(Clone)]
pub struct Field {
    pub offset: u64,
    pub ty: Ty,
    scalar: MdId,
    /// The types around it, innermost first, each with the field's offset in it. The first is `scalar` itself.
    paths: Vec<(MdId, u64)>,
}

/// The shape of an array of `ty`.
pub fn array_shape(b: &mut Builder, ty: Ty) -> ShapeId {
    if let Some(known) = known_shape(b, |shape| shape.ty == ty) {
        return known;
    }
    let shape = scalar_shape(b, ty);
    b.state.shapes.add(shape)
}

/// A shape with a field of type `ty`.
pub fn with_field(b: &mut Builder, ty: Ty) -> ShapeId {
    if let Some(known) = known_shape(b, |shape| shape.fields.iter().any(|field| field.ty == ty)) {
        return known;
    }
    let mut shape = scalar_shape(b, ty);
    if b.dice.chance(70) {
        let nested = b.state.shapes.0.iter().find(|shape| shape.fields.len() == 2);
        let other = match nested.filter(|_| b.dice.chance(60)) {
            Some(inner) => Shape { fields: inner.fields.clone(), ..*inner },
            None => scalar_shape(b, if b.dice.chance(50) && ty != Ty::PTR { ty } else { types::stored_type(b) }),
        };
        shape = struct_shape(b, b.dice.swap(50, shape, other).into());
    }
    b.state.shapes.add(shape)
}

/// Mostly one of the shapes so far, if any suits.
fn known_shape(b: &Builder, suits: impl Fn(&Shape) -> bool) -> Option<ShapeId> {
    let suited = b.state.shapes.0.iter().enumerate().filter(|(_, shape)| suits(shape)).map(|(index, _)| ShapeId(index));
    b.dice.any(suited.collect::<Vec<_>>().into_iter()).filter(|_| b.dice.chance(65))
}

/// Two scalars may have one representation, as `long` and `long long` do.
fn scalar_shape(b: &mut Builder, ty: Ty) -> Shape {
    let name = ty.suffix() + b.dice.pick(&["", "", "", ".other"]);
    let parent = char_node(b);
    let node = type_node(b, &name, &[(parent, 0)]);
    Shape { ty, node, fields: vec![Field { offset: 0, ty, scalar: node, paths: vec![(node, 0)] }] }
}

fn struct_shape(b: &mut Builder, members: [Shape; 2]) -> Shape {
    let ty = b.struct_of(&members.each_ref().map(|member| member.ty));
    let offsets: Vec<u64> = b.members(ty).into_iter().map(|member| member.offset).collect();
    let name = format!("struct.{}", b.state.shapes.0.len());
    let node = type_node(b, &name, &[(members[0].node, offsets[0]), (members[1].node, offsets[1])]);
    let mut fields = Vec::new();
    for (member, start) in members.into_iter().zip(offsets) {
        for mut field in member.fields {
            field.offset += start;
            field.paths.push((node, field.offset));
            fields.push(field);
        }
    }
    Shape { ty, node, fields }
}

fn char_node(b: &mut Builder) -> MdId {
    let root = type_node(b, "types", &[]);
    type_node(b, "char", &[(root, 0)])
}

fn type_node(b: &mut Builder, name: &str, members: &[(MdId, u64)]) -> MdId {
    let mut operands = vec![Metadata::String(name.into())];
    for &(member, offset) in members {
        operands.extend([Metadata::Node(member), offset_operand(b, offset)]);
    }
    b.tuple(operands)
}

fn offset_operand(b: &mut Builder, offset: u64) -> Metadata {
    Metadata::Const(b.int_id(Ty::int(64), offset.into()))
}

fn tag(b: &mut Builder, base: MdId, scalar: MdId, offset: u64) -> MdId {
    let operands = vec![Metadata::Node(base), Metadata::Node(scalar), offset_operand(b, offset)];
    b.tuple(operands)
}

/// Gives an access of `ty` the tags of its place.
pub fn mark(b: &mut Builder, access: Val, ty: Ty, place: Place) {
    mark_scopes(b, access, place);
    let Some(FieldId { shape, index, .. }) = place.marks.field.filter(|field| field.ty == ty) else { return };
    let Field { scalar, paths, .. } = b.state.shapes.fields(shape)[index].clone();
    let (base, scalar, offset) = match b.dice.below(16) {
        0 => return,
        1 => (char_node(b), char_node(b), 0),
        2 | 3 if b.pool.guards > 0 => {
            let other = scalar_shape(b, Ty::int(24)).node;
            (other, other, 0)
        }
        _ => b.dice.recent(paths.into_iter()).map_or((scalar, scalar, 0), |(base, at)| (base, scalar, at)),
    };
    let tag = tag(b, base, scalar, offset);
    b.attach(access, MetadataKind::Tbaa, tag);
}

fn mark_scopes(b: &mut Builder, access: Val, place: Place) {
    let Marks { own_scopes, other_scopes, .. } = place.marks;
    for (kind, list) in [(MetadataKind::AliasScope, own_scopes), (MetadataKind::NoAlias, other_scopes)] {
        if let Some(list) = list.filter(|_| b.dice.chance(92)) {
            b.attach(access, kind, list);
        }
    }
}

/// The `!tbaa.struct` of a shape: the offset, size and tag of each field.
pub fn field_list(b: &mut Builder, shape: ShapeId) -> MdId {
    let mut operands = Vec::new();
    for Field { offset, ty, scalar, .. } in b.state.shapes.fields(shape).to_vec() {
        let size = b.extent(ty);
        let tag = tag(b, scalar, scalar, 0);
        operands.extend([offset_operand(b, offset), offset_operand(b, size), Metadata::Node(tag)]);
    }
    b.tuple(operands)
}
