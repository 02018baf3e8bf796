//! Scalars whose form depends on the memory that they point into.

use super::Memory;
use crate::term::{FALSE, Input, Key, Part, Site, TRUE, Term};
use crate::value::{Leaf, Scalar, origin};
use crate::world::block;

/// Names the input behind each part of a scalar.
pub trait Parts: Fn(Part) -> Input {}

impl<F: Fn(Part) -> Input> Parts for F {}

impl Memory<'_> {
    pub fn zero(&self, leaf: Leaf) -> Scalar {
        match leaf.space() {
            _ if leaf == Leaf::Provenance => self.world.pointer(block::NONE, self.world.word(0), TRUE),
            Some(space) => self.pointer_at(space, self.world.word(0), FALSE),
            None => Scalar::number(self.g().zero(leaf.bits(0)), FALSE),
        }
    }

    /// A scalar that the environment supplies, as a function of `args`. It may be poison.
    pub fn input(&self, leaf: Leaf, parts: impl Parts, args: &[Term]) -> Scalar {
        let poison = self.world.input(parts(Part::Poison), 1, args);
        Scalar { poison, ..self.defined_input(leaf, parts, args) }
    }

    pub fn defined_input(&self, leaf: Leaf, parts: impl Parts, args: &[Term]) -> Scalar {
        let (world, g) = (self.world, self.g());
        let space = match leaf {
            Leaf::Int(bits) => return Scalar::number(world.input(parts(Part::Bits), bits, args), FALSE),
            Leaf::Float(kind) => return Scalar::number(world.input(parts(Part::FloatBits), kind.bits(), args), FALSE),
            Leaf::Byte => return Scalar::number(world.input(parts(Part::Bits), 8, args), FALSE),
            Leaf::Provenance => {
                return Scalar { block: world.input_block(parts(Part::Block), args), poison: FALSE, ..self.zero(leaf) };
            }
            Leaf::Pointer => 0,
            Leaf::PointerIn(space) => space,
        };
        let bits = world.input(parts(Part::Offset), world.pair.pointer_bits, args);
        let block = world.input_block(parts(Part::Block), args);
        let origin = g.int(origin::BITS, origin::NONE);
        let mut pointer = self.confine(space, Scalar { bits, poison: FALSE, block, origin });
        if self.null_is_valid {
            pointer.block = g.ite(g.is_zero(pointer.block), world.block(block::WILD), pointer.block);
        }
        pointer
    }

    /// Whether a pointer is known to carry one of these marks in its origin.
    pub fn carries(&self, pointer: Scalar, marks: u64) -> Term {
        let g = self.g();
        let has = |own: u64| self.world.marks.borrow().intersect(own, marks);
        self.by_block(pointer.origin, |leaf| g.bool(g.value_u64(leaf).is_some_and(has)))
    }

    pub fn marked(&self, pointer: Scalar, marks: u64) -> Scalar {
        let g = self.g();
        let with_marks = |own: u64| g.int(origin::BITS, self.world.marks.borrow_mut().union(own, marks));
        Scalar { origin: self.by_block(pointer.origin, |leaf| g.value_u64(leaf).map_or(leaf, with_marks)), ..pointer }
    }

    pub fn marked_where(&self, condition: Term, pointer: Scalar, marks: u64) -> Scalar {
        if condition == FALSE {
            pointer
        } else {
            Scalar::select(self.g(), condition, self.marked(pointer, marks), pointer)
        }
    }

    /// If undef inputs are looked at everywhere, the input may be partly undef: each use then sees one of two values.
    pub fn wavering(&self, input: Scalar, site: Site, root: Key, parts: impl Parts, args: &[Term]) -> Scalar {
        if !self.has_undef_inputs {
            return input;
        }
        let (world, g) = (self.world, self.g());
        let other = world.input(parts(Part::OtherValue(g.width(input.bits))), g.width(input.bits), args);
        let either = g.ite(world.undef(self.side, site, root, 1), other, input.bits);
        let wavers = g.and(world.input(parts(Part::Wavers), 1, args), g.ne(other, input.bits));
        Scalar { bits: g.ite(wavers, either, input.bits), ..input }
    }
}
