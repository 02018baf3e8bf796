//! Pointers as an address space sees them.

use super::Memory;
use crate::term::Term;
use crate::value::Scalar;
use crate::world::{Extent, Space, block};

impl Memory<'_> {
    pub fn space(&self, number: u32) -> Space {
        let space = self.world.pair.spaces.get(number);
        Space { null_is_valid: number != 0 || self.null_is_valid, ..space }
    }

    /// What `inttoptr` gives.
    pub fn pointer_at(&self, space: u32, address: Term, poison: Term) -> Scalar {
        let (g, space) = (self.g(), self.space(space));
        let address = g.zext(g.zext(address, space.pointer_bits), self.world.pair.pointer_bits);
        let wild = self.world.pointer(block::WILD, address, poison);
        if space.null_is_valid {
            return wild;
        }
        Scalar::select(g, g.is_zero(address), self.world.pointer(block::NONE, address, poison), wild)
    }

    /// The bits that stand for the pointer in memory.
    pub fn representation(&self, space: u32, pointer: Scalar) -> Term {
        self.g().zext(self.address(pointer), self.space(space).pointer_bits)
    }

    /// A pointer that the environment supplies, made one that its space can hold: it loses an object out of reach.
    pub fn confine(&self, number: u32, pointer: Scalar) -> Scalar {
        let (g, pair) = (self.g(), self.world.pair);
        let space = pair.spaces.get(number);
        if space == (Space { is_integral: space.is_integral, ..pair.flat }) {
            return pointer;
        }
        let (base, size, address) = (self.base(pointer.block), self.size(pointer.block), self.address(pointer));
        let has_object = g.and(self.outer(pointer.block), g.not(self.is_block(pointer.block, block::NONE)));
        let fits = g.and(
            Extent { base, size, present: has_object, space }.fits(g),
            g.ite(
                has_object,
                g.has_only_bits(g.xor(base, address), space.index_bits),
                g.has_only_bits(address, space.pointer_bits),
            ),
        );
        let bare = g.zext(g.zext(address, space.pointer_bits), pair.pointer_bits);
        let bare = Scalar { bits: bare, block: self.world.block(block::NONE), ..pointer };
        Scalar::select(g, g.implies(self.outer(pointer.block), fits), pointer, bare)
    }

    /// Like `step`, where the address is known not to wrap.
    pub fn step_within(&self, pointer: Scalar, step: Term) -> Scalar {
        Scalar { bits: self.advance(pointer.bits, self.g().sext(step, self.world.pair.index_bits)), ..pointer }
    }

    /// The pointer moved by a signed step that is as wide as the indices of its space, in which the address wraps.
    pub fn step(&self, pointer: Scalar, step: Term) -> Scalar {
        let (g, pair) = (self.g(), self.world.pair);
        let (width, plain) = (g.width(step), self.step_within(pointer, step).bits);
        if width == pair.index_bits {
            return Scalar { bits: plain, ..pointer };
        }
        let address = self.address(pointer);
        let low = g.add(g.extract(address, 0, width), step);
        let wrapped = g.concat(&[g.extract(address, width, pair.pointer_bits - width), low]);
        // No object wraps, so a pointer that ends up inside its own needs no look at its address.
        let inside = g.ule(plain, self.size(pointer.block));
        Scalar { bits: g.ite(inside, plain, self.distance(self.base(pointer.block), wrapped)), ..pointer }
    }
}
