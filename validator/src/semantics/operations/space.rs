//! What looks at the address of a pointer, or moves it, where there are several address spaces.

use crate::Approximation;
use crate::semantics::{Exec, Machine};
use crate::term::{FALSE, Input, Site, Term};
use crate::value::{Scalar, Value, origin};
use crate::world::block;
use gepard_ir::{CastOp, TypeId};

const CAST_ADDRESS: Approximation = Approximation::CastAddress;

impl Machine<'_> {
    /// The address space of a pointer, or of a vector of them.
    pub(in crate::semantics) fn space_of(&mut self, ty: TypeId) -> Exec<u32> {
        Ok(self.leaf(ty)?.space().unwrap_or(0))
    }

    /// A cast may change an address in any way, so that of its result is only known to be a function of the old one.
    pub(in crate::semantics) fn seen_address(&mut self, space: u32, pointer: Scalar) -> Term {
        let (g, memory) = (self.g, &self.out.memory);
        let (plain, cast) = (memory.representation(space, pointer), self.carries(pointer.origin, origin::CAST));
        if cast == FALSE {
            return plain;
        }
        let changed = self.world.input(Input::CastAddress(space), g.width(plain), &[memory.address(pointer)]);
        self.doubt(cast, CAST_ADDRESS);
        g.ite(cast, changed, plain)
    }

    /// The number that `icmp` takes a pointer for.
    pub(in crate::semantics) fn compared_address(&mut self, space: u32, pointer: Scalar) -> Scalar {
        let address = self.seen_address(space, pointer);
        let width = if self.since(22) { self.out.memory.space(space).index_bits } else { self.g.width(address) };
        Scalar::number(self.g.zext(address, width), pointer.poison)
    }

    /// The result points to the same place. One without an object, such as null, gets any other address.
    pub(in crate::semantics) fn cast_space(&mut self, [from, to]: [u32; 2], pointer: Scalar) -> Scalar {
        let (g, world, memory) = (self.g, self.world, &self.out.memory);
        let shift = |space: u32| world.input(Input::SpaceShift(space), world.pair.pointer_bits, &[]);
        let objectless = g.or(memory.is_block(pointer.block, block::NONE), memory.is_block(pointer.block, block::WILD));
        let shifted = memory.advance(pointer.bits, memory.distance(shift(from), shift(to)));
        // Casting back undoes the mark.
        let route = (world.pair.spaces.position(from) ^ world.pair.spaces.position(to)) as u64;
        let mark = g.int(origin::BITS, route << origin::FIRST_CAST_BIT);
        let origin = memory.by_block(pointer.origin, |marks| g.xor(marks, mark));
        self.doubt(g.and(objectless, g.not(pointer.poison)), CAST_ADDRESS);
        Scalar { bits: g.ite(objectless, shifted, pointer.bits), origin, ..pointer }
    }

    /// LLVM knows which address spaces of a GPU cannot alias.
    pub(in crate::semantics) fn note_target_spaces(&mut self) {
        let triple = self.module.triple.as_deref().unwrap_or_default();
        let is_gpu = ["amdgcn", "r600", "nvptx", "spir"].iter().any(|name| triple.starts_with(name));
        self.doubt(self.g.bool(is_gpu && self.world.pair.spaces.are_several()), Approximation::TargetSpaces);
    }

    /// The bytes of a pointer that was cast are taken from its old address.
    pub(in crate::semantics) fn note_stored_cast(&mut self, pointer: Scalar) {
        self.doubt(self.carries(pointer.origin, origin::CAST), CAST_ADDRESS);
    }

    /// A non-integral pointer has no lasting address, so a pass may not add a cast between it and a number.
    pub(in crate::semantics) fn note_integer_cast(&mut self, space: u32, op: CastOp, operands: &[Value]) {
        if !self.out.memory.space(space).is_integral {
            let key = self.places(operands).then(Site(space.into()).named(op.keyword()).0);
            self.unchecked(key, Approximation::NonIntegralCast);
        }
    }
}
