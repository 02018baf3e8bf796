//! Type-based alias tags.
//!
//! A program has a C-like type system: scalars below `char`, a struct of two scalars, and a struct that holds that one.
//! An object gets one of these shapes, and each access of one of its fields one of the tags that are right for it. So
//! tags clash only on inputs whose objects overlap, or where a branch that may not run uses a wrong one on purpose.

use super::{Builder, Place, Ty, Val};
use gepard_ir::{MdId, Metadata};

/// The type of an object: a struct, or an array of one scalar.
pub struct Shape {
    ty: Ty,
    node: MdId,
    fields: Vec<Field>,
}

#[derive(Clone)]
pub struct Field {
    offset: u64,
    ty: Ty,
    scalar: MdId,
    /// The types around it, innermost first, each with the field's offset in it. The first is `scalar` itself.
    paths: Vec<(MdId, u64)>,
}

impl Builder<'_> {
    fn offset_operand(&mut self, offset: u64) -> Metadata {
        Metadata::Const(self.int_id(Ty::int(64), offset.into()))
    }

    fn type_node(&mut self, name: &str, members: &[(MdId, u64)]) -> MdId {
        let mut operands = vec![Metadata::String(name.into())];
        for &(member, offset) in members {
            operands.extend([Metadata::Node(member), self.offset_operand(offset)]);
        }
        self.tuple(operands)
    }

    fn char_node(&mut self) -> MdId {
        let root = self.type_node("types", &[]);
        self.type_node("char", &[(root, 0)])
    }

    /// Two scalars may have one representation, as `long` and `long long` do.
    fn scalar_shape(&mut self, ty: Ty) -> Shape {
        let name = ty.suffix() + self.dice.pick(&["", "", "", ".other"]);
        let parent = self.char_node();
        let node = self.type_node(&name, &[(parent, 0)]);
        Shape { ty, node, fields: vec![Field { offset: 0, ty, scalar: node, paths: vec![(node, 0)] }] }
    }

    fn struct_shape(&mut self, members: [Shape; 2]) -> Shape {
        let ty = self.struct_of(&members.each_ref().map(|member| member.ty), false);
        let offsets: Vec<u64> = self.members(ty).into_iter().map(|(offset, _)| offset).collect();
        let name = format!("struct.{}", self.program.shapes.len());
        let node = self.type_node(&name, &[(members[0].node, offsets[0]), (members[1].node, offsets[1])]);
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

    /// The number of a shape with a field of type `ty`.
    fn shape_with(&mut self, ty: Ty, is_array: bool) -> usize {
        let suits = |shape: &Shape| shape.fields.iter().any(|field| field.ty == ty) && (!is_array || shape.ty == ty);
        let known = self.dice.any((0..self.program.shapes.len()).filter(|&index| suits(&self.program.shapes[index])));
        if let Some(index) = known.filter(|_| self.dice.chance(65)) {
            return index;
        }
        let mut shape = self.scalar_shape(ty);
        if !is_array && self.dice.chance(70) {
            let nested = self.program.shapes.iter().find(|shape| shape.fields.len() == 2);
            let other = match nested.filter(|_| self.dice.chance(60)) {
                Some(inner) => Shape { fields: inner.fields.clone(), ..*inner },
                None => self.scalar_shape(if self.dice.chance(50) && ty != Ty::PTR { ty } else { self.stored_type() }),
            };
            shape = self.struct_shape(self.dice.swap(50, shape, other).into());
        }
        self.program.shapes.push(shape);
        self.program.shapes.len() - 1
    }

    fn shaped_object(&mut self, shape: usize, bytes: u64, writable: bool) -> Place {
        let object = self.new_object(bytes, writable);
        let places = self.outer_places.iter_mut().chain(&mut self.scope.places);
        places.filter(|place| place.pointer == object.pointer).for_each(|place| place.marks.shape = Some(shape));
        Place { marks: Marks { shape: Some(shape), ..object.marks }, ..object }
    }

    /// A field or an array element of type `ty`, in an object that has a shape.
    pub(super) fn typed_place(&mut self, ty: Ty, writable: bool) -> Place {
        let usable = |place: &Place| place.writable || !writable;
        let fields =
            self.known_places().filter(|place| usable(place) && place.marks.field.is_some_and(|it| it.0 == ty));
        if let Some(place) = self.dice.any(fields).filter(|_| self.dice.chance(45)) {
            return place;
        }
        let counter = self.dice.recent(self.scope.counters.iter().copied()).filter(|_| self.dice.chance(30));
        let shape = self.shape_with(ty, counter.is_some());
        let bytes = self.stride(self.program.shapes[shape].ty) * counter.map_or(1, |(_, greatest)| greatest + 1);
        let suits = |place: &Place| usable(place) && place.marks.shape == Some(shape) && place.after >= bytes;
        let known = self.dice.any(self.known_places().filter(suits)).filter(|_| self.dice.chance(65));
        let object = known.unwrap_or_else(|| self.shaped_object(shape, bytes, writable));
        let object = counter.map_or(object, |(counter, greatest)| self.indexed(object, ty, counter, greatest));
        let place = self.field_of(object, shape, ty);
        self.scope.places.push(place);
        place
    }

    fn field_of(&mut self, object: Place, shape: usize, ty: Ty) -> Place {
        let fields = &self.program.shapes[shape].fields;
        let index = self.dice.any((0..fields.len()).filter(|&index| fields[index].ty == ty)).unwrap_or(0);
        let place = self.offset_place(object, fields[index].offset as i64);
        Place { marks: Marks { field: Some((ty, shape, index)), ..Marks::default() }, ..place }
    }

    fn tag(&mut self, base: MdId, scalar: MdId, offset: u64) -> MdId {
        let operands = vec![Metadata::Node(base), Metadata::Node(scalar), self.offset_operand(offset)];
        self.tuple(operands)
    }

    /// Gives an access of `ty` the tags of its place.
    pub(super) fn mark(&mut self, access: Val, ty: Ty, place: Place) {
        self.mark_scopes(access, place);
        let Some((_, shape, index)) = place.marks.field.filter(|field| field.0 == ty) else { return };
        let Field { scalar, paths, .. } = self.program.shapes[shape].fields[index].clone();
        let (base, scalar, offset) = match self.dice.below(16) {
            0 => return,
            1 => (self.char_node(), self.char_node(), 0),
            2 | 3 if self.scope.guards > 0 => {
                let other = self.scalar_shape(Ty::int(24)).node;
                (other, other, 0)
            }
            _ => self.dice.recent(paths.into_iter()).map_or((scalar, scalar, 0), |(base, at)| (base, scalar, at)),
        };
        let tag = self.tag(base, scalar, offset);
        self.attach(access, "tbaa", tag);
    }

    /// Assigns one struct to another, as C does: by a copy that lists the fields.
    pub(super) fn assign_struct(&mut self) {
        let shape = self.shape_with(self.stored_type(), false);
        let bytes = self.stride(self.program.shapes[shape].ty);
        let known = self.dice.any(self.known_places().filter(|it| it.marks.shape == Some(shape) && it.writable));
        let first = known.unwrap_or_else(|| self.shaped_object(shape, bytes, true));
        let second = self.shaped_object(shape, bytes, true);
        let (to, from) = self.dice.swap(50, first, second);
        let copy = self.copy_bytes(to, from, bytes);
        let mut operands = Vec::new();
        for Field { offset, ty, scalar, .. } in self.program.shapes[shape].fields.clone() {
            let (size, tag) = (self.extent(ty), self.tag(scalar, scalar, 0));
            operands.extend([self.offset_operand(offset), self.offset_operand(size), Metadata::Node(tag)]);
        }
        let node = self.tuple(operands);
        self.attach(copy, "tbaa.struct", node);
    }

    /// `*s->next++ = value`. Only the tags say that the store does not hit the field that points to it.
    pub(super) fn write_through_cursor(&mut self, size: u32) {
        let (object, shape) = match self.cursor {
            Some(cursor) => cursor,
            None => {
                let shape = self.shape_with(Ty::PTR, false);
                let object = self.argument_object(32);
                // No other access may read its pointer as a number.
                self.outer_places.pop();
                *self.cursor.insert((object, shape))
            }
        };
        let (field, ty) = (self.field_of(object, shape, Ty::PTR), self.stored_type().element());
        let pointer = self.load(Ty::PTR, Place { external: false, ..field });
        let target = Place { pointer, before: 0, after: self.stride(ty), align: 1, ..object };
        let element = self.shape_with(ty, true);
        let tagged = self.field_of(target, element, ty);
        let advances_first = self.dice.chance(50);
        for advances in [advances_first, !advances_first] {
            if advances {
                let next = self.offset_place(target, target.after as i64);
                self.store(next.pointer, field);
            } else {
                self.store_new(ty, tagged, size.min(1));
            }
        }
    }
}

/// What is known of a place for the sake of alias metadata. A place at another offset knows none of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// The shape of the object that starts here.
    pub shape: Option<usize>,
    /// The type of the field that is here, its shape, and its number in that.
    pub field: Option<(Ty, usize, usize)>,
    /// The lists of scopes that its accesses are in, and that they do not alias.
    pub scopes: [Option<MdId>; 2],
}
