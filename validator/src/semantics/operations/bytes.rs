//! `bitcast` to and from the byte type, which is a store and a load.

use super::Operation;
use crate::Approximation;
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::Memory;
use crate::value::{Leaf, Scalar, Value};
use crate::world::block;

pub fn cast(cx: &mut Context, memory: &Memory, bitcast: &Operation) -> Exec<Value> {
    let (from, to) = (cx.shape(bitcast.types[0])?, cx.shape(bitcast.ty)?);
    if from.size != to.size
        || from.pieces.iter().chain(&to.pieces).any(|it| !(it.leaf.bits(8) * it.lanes as u32).is_multiple_of(8))
    {
        return cx.unsupported("a bitcast of bytes to another size");
    }
    let (mut bytes, mut rest) = (Vec::<Scalar>::new(), &bitcast.operands[0][..]);
    for piece in &from.pieces {
        bytes.extend(memory.to_bytes(&rest[..piece.lanes], piece.leaf));
        rest = &rest[piece.lanes..];
    }
    let reader = memory.reader_for(cx, 0);
    let scalars = to.pieces.iter().flat_map(|piece| {
        reader.assemble(
            &bytes[piece.offset as usize..][..memory.store_size(piece.leaf, piece.lanes) as usize],
            piece.leaf,
            piece.lanes,
        )
    });
    let value: Value = scalars.collect();
    // A pointer from mixed bytes has no provenance, and the LangRef does not say whether those bytes refine it.
    let (g, is_in) = (cx.g, |scalar: &Scalar, block: u64| memory.is_block(scalar.block, block));
    let has_provenance =
        g.any(bytes.iter().map(|byte| g.not(g.or(is_in(byte, block::NONE), is_in(byte, block::NUMBER)))));
    let pointers = value.iter().zip(&to.leaves).filter(|(_, leaf)| leaf.is_pointer() && **leaf != Leaf::Provenance);
    let is_mixed =
        g.any(pointers.map(|(it, _)| g.or(is_in(it, block::WILD), g.and(has_provenance, is_in(it, block::NONE)))));
    cx.doubt(is_mixed, Approximation::RefinedPointer);
    Ok(value)
}
