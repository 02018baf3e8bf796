//! Reading in a segment. A load is a choice among named scalars, so that a proof which only has to tell which write it sees
//! looks at no bytes.

use super::read::{Meeting, covers};
use super::{Entry, Left, Location, Memory, Reader};
use crate::term::{Depth, FALSE, TRUE, Term};
use crate::value::{Leaf, Scalar};
use crate::world::block;

impl Memory<'_> {
    /// The scalar with a name for each part that was built from position `since` of the graph on.
    pub fn named(&self, scalar: Scalar, since: Term, depth: Depth) -> Scalar {
        let (world, g) = (self.world, self.g());
        let name = |term: Term| world.name(term, since, depth);
        let [bits, poison] = [scalar.bits, scalar.poison].map(name);
        if !scalar.is_pointer() || name(scalar.block) == scalar.block {
            return Scalar { bits, poison, ..scalar };
        }
        // Which kind of block it is stays in sight.
        let outer = g.zext(name(g.extract(scalar.block, 0, world.pair.block_bits)), block::BITS);
        let special = self.special_blocks(scalar.block).into_iter();
        let block = special.fold(outer, |rest, it| g.ite(name(self.is_block(scalar.block, it)), world.block(it), rest));
        Scalar { bits, poison, block, origin: scalar.origin }
    }
}

impl Reader<'_> {
    /// All entries that may write a part of the scalar share one layer, which holds what its bytes are after the newest.
    pub(super) fn in_strata(&self, at: Location, leaf: Leaf, tags: &mut Vec<Term>) -> Scalar {
        let (memory, g) = (self.memory, self.memory.g());
        let mut by_bytes = |end: usize| {
            let since = g.next();
            memory.named(Reader { end, ..*self }.by_bytes(at, leaf, tags), since, Depth::Bytes)
        };
        let (mut layers, mut ragged) = (Vec::new(), None);
        for (index, entry) in memory.log[..self.end].iter().enumerate().rev() {
            // Without the alignment, a load and a cell of one place get the same term.
            match (self.meeting(entry, at, leaf, 1), entry) {
                (Meeting::Misses, _) => continue,
                // Only `by_bytes` notes that a pointer is read as a number.
                (Meeting::Whole(hit, value), _) if value.is_pointer() == leaf.is_pointer() => layers.push((hit, value)),
                (_, Entry::Havoc(havoc)) if !havoc.partial && matches!(havoc.left, Left::Anything(_)) => {
                    let since = g.next();
                    let left = |index: u64| {
                        let reader = Reader { site: self.site.then(index), ..*self };
                        reader.havoc_layer(havoc, memory.shifted(at, index))
                    };
                    let (hits, bytes): (Vec<_>, Vec<_>) = (0..memory.store_size(leaf, 1)).filter_map(left).unzip();
                    layers.push((hits[0], memory.named(self.assemble(&bytes, leaf, 1)[0], since, Depth::Bytes)));
                }
                _ => {
                    let position = *ragged.get_or_insert_with(|| {
                        layers.push((FALSE, by_bytes(index + 1)));
                        layers.len() - 1
                    });
                    layers[position].0 = g.or(layers[position].0, self.touches(entry, at, memory.store_size(leaf, 1)));
                    if layers[position].0 == TRUE {
                        layers.truncate(position + 1);
                    }
                }
            }
            if covers(g, &mut layers) {
                break;
            }
        }
        self.layered(layers, || by_bytes(0))
    }

    /// Whether the entry writes any of these bytes.
    fn touches(&self, entry: &Entry, at: Location, size: u64) -> Term {
        let (memory, g) = (self.memory, self.memory.g());
        match entry {
            Entry::Havoc(havoc) => {
                g.any((0..size).filter_map(|index| Some(self.havoc_layer(havoc, memory.shifted(at, index))?.0)))
            }
            Entry::Write(write) => {
                let starts_in = |a: Location, b: Location, size: Term| g.ult(memory.distance(b.offset, a.offset), size);
                let is_near =
                    g.or(starts_in(at, write.at, write.size), starts_in(write.at, at, memory.world.word(size)));
                g.and(self.applies(write, at), is_near)
            }
        }
    }
}
