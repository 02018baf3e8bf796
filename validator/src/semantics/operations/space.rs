//! What looks at the address of a pointer, or moves it, where there are several address spaces.

use crate::Approximation;
use crate::semantics::context::Context;
use crate::semantics::memory::Memory;
use crate::term::{FALSE, Input, Term};
use crate::value::{Scalar, origin};
use crate::world::block;
use gepard_ir::{CastOp, Feature};

/// A cast may change an address in any way, so that of its result is only known to be a function of the old one.
pub fn seen_address(cx: &mut Context, memory: &Memory, space: u32, pointer: Scalar) -> Term {
    let (plain, is_cast) = (memory.representation(space, pointer), memory.carries(pointer, origin::CAST));
    if is_cast == FALSE {
        return plain;
    }
    let changed = cx.world.input(Input::CastAddress(space), cx.g.width(plain), &[memory.address(pointer)]);
    cx.doubt(is_cast, Approximation::CastAddress);
    cx.g.ite(is_cast, changed, plain)
}

/// The number that `icmp` takes a pointer for.
pub fn compared_address(cx: &mut Context, memory: &Memory, space: u32, pointer: Scalar) -> Scalar {
    let address = seen_address(cx, memory, space, pointer);
    let width = if cx.has(Feature::ComparesIndexBits) { memory.space(space).index_bits } else { cx.g.width(address) };
    Scalar::number(cx.g.zext(address, width), pointer.poison)
}

/// The result points to the same place. One without an object, such as null, gets any other address.
pub fn cast(cx: &mut Context, memory: &Memory, [from, to]: [u32; 2], pointer: Scalar) -> Scalar {
    let (g, world) = (cx.g, cx.world);
    let shift = |space: u32| world.input(Input::SpaceShift(space), world.pair.pointer_bits, &[]);
    let objectless = g.or(memory.is_block(pointer.block, block::NONE), memory.is_block(pointer.block, block::WILD));
    let shifted = memory.advance(pointer.bits, memory.distance(shift(from), shift(to)));
    // Casting back undoes the mark.
    let route = (world.pair.spaces.position(from) ^ world.pair.spaces.position(to)) as u64;
    let mark = g.int(origin::BITS, route << origin::FIRST_CAST_BIT);
    let origin = memory.by_block(pointer.origin, |marks| g.xor(marks, mark));
    cx.doubt(g.and(objectless, g.not(pointer.poison)), Approximation::CastAddress);
    Scalar { bits: g.ite(objectless, shifted, pointer.bits), origin, ..pointer }
}

/// LLVM knows which address spaces of a GPU cannot alias.
pub fn doubt_target_spaces(cx: &mut Context) {
    let triple = cx.module.triple.as_deref().unwrap_or_default();
    let is_gpu = ["amdgcn", "r600", "nvptx", "spir"].iter().any(|name| triple.starts_with(name));
    cx.doubt(cx.g.bool(is_gpu && cx.world.pair.spaces.are_several()), Approximation::TargetSpaces);
}

/// A non-integral pointer has no lasting address, so a pass may not add a cast between it and a number.
pub fn note_integer_cast(cx: &mut Context, memory: &Memory, space: u32, op: CastOp, value: &[Scalar]) {
    if !memory.space(space).is_integral {
        let key = cx.places(value).then(space.into()).named(op.keyword());
        cx.unchecked(key, Approximation::NonIntegralCast);
    }
}
