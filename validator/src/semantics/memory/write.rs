//! The log of writes, and how values become bytes.

use super::{Exposure, Known, Location, Memory, Outer, Span};
use crate::term::{FALSE, Input, Key, Site, TRUE, Term};
use crate::value::{Leaf, Scalar, origin};
use crate::world::block;
use gepard_ir::Feature;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Scalar(Scalar, Leaf),
    Bytes(Rc<[Scalar]>),
    /// One byte, repeated.
    Fill(Scalar),
    Uninitialized,
    /// The bytes at another place, as they were before this write.
    Copy(Location),
    /// Bytes that the call with this token left in a new object.
    Foreign(Term, Rc<Known>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub guard: Term,
    pub at: Location,
    pub size: Term,
    /// An alignment without which the run has UB.
    pub align: u64,
    pub content: Content,
    pub site: Site,
}

/// What is in the bytes that a callee wrote.
#[derive(Clone, Debug, PartialEq)]
pub enum Left {
    Anything(Rc<Known>),
    /// Those in this range are dead, and the others stay as they are.
    Poison(Span),
}

/// What an unknown callee may write.
#[derive(Clone, Debug, PartialEq)]
pub struct Havoc {
    pub guard: Term,
    pub token: Term,
    pub outer: Outer,
    pub locals: Vec<Exposure>,
    pub left: Left,
    /// Whether a byte may keep its value in a way that the callee could not bring about by writing it.
    pub partial: bool,
    /// Whether the call is one of the ordered events, rather than a function of its inputs.
    pub is_event: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Write(Write),
    Havoc(Havoc),
}

/// How a zero that does not fill its bytes lies in them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Zero {
    AllZeros,
    Padded,
}

impl Entry {
    pub fn guard(&self) -> Term {
        match self {
            Self::Write(write) => write.guard,
            Self::Havoc(havoc) => havoc.guard,
        }
    }
}

impl Memory<'_> {
    pub fn write(&mut self, write: Write) {
        if write.guard == FALSE || self.g().is_zero(write.size) == TRUE {
            return;
        }
        let new = match write.content {
            Content::Scalar(value, leaf) if leaf.is_pointer() => {
                let (is_local, is_marked) =
                    (!self.locals_in(value.block).is_empty(), self.carries(value, origin::MARKS) != FALSE);
                let bytes = |is_noted: bool, bytes: Range<u64>| {
                    bytes.filter(|_| is_noted).map(|it| self.shifted(write.at, it)).collect()
                };
                [bytes(is_local, 0..1), bytes(is_marked, 0..1), bytes(is_marked, 1..self.store_size(leaf, 1))]
            }
            Content::Bytes(ref bytes) if bytes.len() == 1 => {
                let (is_local, is_marked) =
                    (!self.locals_in(bytes[0].block).is_empty(), self.carries(bytes[0], origin::MARKS) != FALSE);
                [is_local, is_marked, false].map(|is_noted| is_noted.then_some(write.at).into_iter().collect())
            }
            Content::Copy(from) => [&self.pointer_places, &self.marked_places, &self.marked_tails]
                .map(|it| self.copies_of(it, from, &write)),
            _ => Default::default(),
        };
        for (places, new) in
            [&mut self.pointer_places, &mut self.marked_places, &mut self.marked_tails].into_iter().zip(new)
        {
            for place in new {
                if !places.contains(&place) {
                    places.push(place);
                }
            }
        }
        self.log.push(Entry::Write(write));
    }

    /// Where a copy may put what lies at these places.
    fn copies_of(&self, places: &[Location], from: Location, copy: &Write) -> Vec<Location> {
        let is_copied =
            |place: &&Location| self.spans(Span { applies: TRUE, at: from, size: copy.size }, **place) != FALSE;
        let moved = |place: &Location| Location {
            offset: self.advance(copy.at.offset, self.distance(from.offset, place.offset)),
            ..copy.at
        };
        places.iter().filter(is_copied).map(moved).collect()
    }

    pub fn shifted(&self, at: Location, by: u64) -> Location {
        if by == 0 {
            at
        } else {
            Location { offset: self.advance(at.offset, self.g().int(self.world.pair.index_bits, by)), ..at }
        }
    }

    /// A byte of a number. `poison` is one flag, or one for each bit.
    pub fn number_byte(&self, bits: Term, poison: Term) -> Scalar {
        let g = self.g();
        let poison = g.sext(poison, self.world.pair.poison_bits);
        Scalar { bits, poison, block: self.world.block(block::NUMBER), origin: g.int(origin::BITS, origin::UNKNOWN) }
    }

    pub fn poison_fill(&self) -> Content {
        Content::Fill(self.number_byte(self.g().zero(8), TRUE))
    }

    pub fn store_size(&self, leaf: Leaf, lanes: usize) -> u64 {
        let lanes = if leaf == Leaf::Byte { 1 } else { lanes };
        (u64::from(self.world.pair.stored_bits(leaf)) * lanes as u64).div_ceil(8)
    }

    /// The bits above `bits` that fill the last byte. Up to LLVM 22 they are the target machine's business, but zero
    /// may also be all zeros, as `zeroinitializer` and `memset` need.
    pub(super) fn padding(&self, bits: Term, spelling: Zero) -> Option<Term> {
        let (g, width) = (self.g(), self.g().width(bits));
        let extra = Some(width.next_multiple_of(8) - width).filter(|&extra| extra > 0)?;
        if self.world.pair.version.has(Feature::ZeroPadding) {
            return Some(g.zero(extra));
        }
        let is_plain = g.and(g.bool(spelling == Zero::AllZeros), g.is_zero(bits));
        Some(g.ite(is_plain, g.zero(extra), self.world.input(Input::Padding(width), extra, &[])))
    }

    /// A pass may turn a store of zero into a `memset`, but not the reverse.
    pub(super) fn stored_zero(&self) -> Zero {
        if self.world.pair.stores_odd_widths { Zero::AllZeros } else { Zero::Padded }
    }

    /// Where lane or byte `index` of `count` lies in a wider number, counted from the least significant.
    pub fn position(&self, index: usize, count: usize) -> u32 {
        (if self.world.pair.big_endian { count - 1 - index } else { index }) as u32
    }

    /// Joins lanes or bytes that are in memory order.
    pub fn join(&self, parts: impl Iterator<Item = Term>) -> Term {
        let mut parts: Vec<Term> = parts.collect();
        if !self.world.pair.big_endian {
            parts.reverse();
        }
        self.g().concat(&parts)
    }

    /// The bytes of a scalar, or of lanes that share bytes, in memory order.
    pub fn to_bytes(&self, lanes: &[Scalar], leaf: Leaf) -> Vec<Scalar> {
        self.spell(lanes, leaf, Zero::AllZeros)
    }

    pub(super) fn spell(&self, lanes: &[Scalar], leaf: Leaf, zero: Zero) -> Vec<Scalar> {
        let g = self.g();
        let first = lanes[0];
        if let (Leaf::Byte, &[_, provenance]) = (leaf, lanes) {
            let number = self.number_byte(first.bits, first.poison);
            return vec![Scalar::select(
                g,
                g.and(provenance.poison, g.not(self.world.is_wholly_undef(first.bits))),
                number,
                Scalar { block: provenance.block, origin: provenance.origin, ..number },
            )];
        }
        let bits = match leaf.space() {
            Some(space) => self.representation(space, first),
            None => self.join(lanes.iter().map(|lane| lane.bits)),
        };
        let bits = self.padding(bits, zero).map_or(bits, |padding| g.concat(&[padding, bits]));
        let poison = (lanes.len() > 1).then(|| {
            g.sext(self.join(lanes.iter().map(|lane| g.sext(lane.poison, g.width(lane.bits)))), g.width(bits))
        });
        let count = g.width(bits) as usize / 8;
        let byte = |index: usize| {
            let low = 8 * self.position(index, count);
            let poison = match poison {
                Some(mask) if self.world.pair.poison_bits == 8 => g.extract(mask, low, 8),
                Some(mask) => g.not(g.is_zero(g.extract(mask, low, 8))),
                None => first.poison,
            };
            let byte = self.number_byte(g.extract(bits, low, 8), poison);
            if first.is_pointer() { Scalar { block: first.block, origin: first.origin, ..byte } } else { byte }
        };
        (0..count).map(byte).collect()
    }
}

impl Memory<'_> {
    /// A key for the places that have been written so far, in their order. It tells apart the times of two promises.
    pub fn history(&self) -> Key {
        self.log.iter().fold(Key::default(), |key, entry| match entry {
            Entry::Write(Write { at, .. }) => key.then(at.block.number().into()).then(at.offset.number().into()),
            Entry::Havoc(_) => key.named("call"),
        })
    }
}
