//! What keeps the loads and stores of a segment small, and alike on both sides.

use super::{Monitor, Range, align_at};
use crate::semantics::attributes::promises::Touch;
use crate::semantics::context::Context;
use crate::semantics::memory::{Apart, Content, Entry, Location, Memory, Other, Reader, Span, Write};
use crate::semantics::plan::Instruction;
use crate::term::{Depth, FALSE, Facts, Input, Key, Kind, Site, Term};
use crate::value::{Leaf, Scalar, Shape, Value};
use crate::world::block;
use rustc_hash::FxHashSet;

/// The place of each scalar that a run stored.
pub struct KeptStores(FxHashSet<Location>);

impl KeptStores {
    pub fn of(memory: &Memory) -> Self {
        let stores = memory.log.iter().filter_map(|entry| match *entry {
            Entry::Write(Write { at, content: Content::Scalar(..), .. }) => Some(at),
            _ => None,
        });
        Self(stores.collect())
    }
}

impl Monitor<'_> {
    /// From here on, a plain store of what is there already is made only to one of these places.
    pub fn drop_idle_stores(&mut self, kept: KeptStores) {
        self.kept_stores = Some(kept);
    }

    /// These places hold anything, which differs by the token.
    pub fn make_stale(&mut self, places: &[Span], token: Term) {
        for &Span { applies: guard, at, size } in places {
            let content = Content::Foreign(token, Default::default());
            self.memory.write(Write { guard, at, size, align: 1, content, site: Site::default() });
        }
        self.stale = places.to_vec();
    }

    /// It is owed, as if it were UB, that an access elsewhere misses them. So it need not look at them.
    pub(super) fn keep_off_stale(&mut self, cx: &mut Context, Touch { happens, pointer, size, .. }: Touch) {
        let (g, at) = (cx.g, Location::from(pointer));
        for place in self.stale.iter().filter(|place| place.at != at) {
            let starts_in =
                |a: Location, b: Location, size: Term| g.ult(self.memory.distance(b.offset, a.offset), size);
            let is_near = g.or(starts_in(place.at, at, size), starts_in(at, place.at, place.size));
            cx.ub(
                g.all([happens, self.memory.same_block(place.at.block, at.block), is_near]),
                "an access to a stale place",
            );
            self.memory.note_apart(
                at,
                size,
                Apart { other: Other::Write(place.at, place.size), condition: cx.here(happens) },
            );
        }
    }

    /// A plain load, or a store of this value, lane by lane. The other side may have a scalar access for each, and the terms
    /// are then the same. `None` if the vector has to be taken whole.
    pub fn access_lanes(
        &mut self,
        cx: &mut Context,
        by: Instruction,
        (pointer, range): (Scalar, Range),
        shape: &Shape,
        stored: &[Scalar],
    ) -> Option<Value> {
        let is_in_one_object =
            self.memory.is_block(pointer.block, block::WILD) == FALSE && !cx.world.holds_undef(&[pointer]);
        if !cx.world.splits_vectors || !is_in_one_object || shape.pieces.len() != shape.leaves.len() {
            return None;
        }
        let (site, mut loaded) = (cx.point.site, Value::new());
        let lane = Shape::of_scalar(shape.leaves[0], shape.size / shape.pieces.len() as u64);
        for (index, piece) in shape.pieces.iter().enumerate() {
            cx.point.site = site.then(piece.offset);
            let pointer = Scalar { bits: self.memory.shifted(pointer.into(), piece.offset).offset, ..pointer };
            let range = Range { size: cx.world.word(lane.size), align: align_at(range.align, piece.offset), ..range };
            match stored.get(index) {
                Some(&value) => self.store_plainly(cx, pointer, range, &lane, &[value]),
                None => loaded.extend(self.load(cx, by, pointer, range, &lane)),
            }
        }
        cx.point.site = site;
        Some(loaded)
    }

    /// A store that is neither atomic nor volatile.
    pub fn store_plainly(&mut self, cx: &mut Context, pointer: Scalar, range: Range, shape: &Shape, value: &[Scalar]) {
        let at = self.access(cx, pointer, range).at;
        if !self.is_dropped_store(cx, at, range, shape, value) {
            self.write_value(cx, at, range.align, shape, value);
        }
    }

    /// Whether the source stores what is there already, and the target does not. Leaving that out of the source too
    /// only takes poison from it, and lets the writes pair up.
    fn is_dropped_store(&self, cx: &Context, at: Location, range: Range, shape: &Shape, value: &[Scalar]) -> bool {
        let (g, memory) = (cx.g, &self.memory);
        let (Some(KeptStores(kept)), &[value]) = (&self.kept_stores, value) else { return false };
        if g.is_const(value.bits) || kept.contains(&at) {
            return false;
        }
        let (since, reader) =
            (g.next(), Reader { apart: memory.apart_from(at, range.size), ..memory.reader_for(cx, 0) });
        let held = memory.named(reader.scalar(at, shape.leaves[0], range.align).0, since, Depth::Load);
        (held.bits, held.block) == (value.bits, value.block)
            && Facts::new(g, g.not(value.poison)).reduce(g, held.poison) == FALSE
    }
}

/// What a load gives from a place that is one of two, as one of two loads. A pass merges loads into such a one.
pub fn load_either(reader: Reader, at: Location, leaf: Leaf, align: u64) -> Option<Scalar> {
    let (memory, g) = (reader.memory, reader.memory.g());
    let offsets = g.args_if(at.offset, &Kind::Ite).filter(|_| memory.is_segment && memory.locals.is_empty())?;
    let blocks = g.args_if(at.block, &Kind::Ite).filter(|blocks| blocks[0] == offsets[0]);
    let [then, otherwise] = [1, 2].map(|arm| {
        let (since, block) = (g.next(), blocks.as_ref().map_or(at.block, |blocks| blocks[arm]));
        memory.named(reader.scalar(Location { block, offset: offsets[arm] }, leaf, align).0, since, Depth::Load)
    });
    Some(Scalar::select(g, offsets[0], then, otherwise))
}

/// Where undef is looked for everywhere, each scalar from memory or from a callee may be undef. Which are goes by their bits, so that a pass
/// may move or merge the loads.
pub fn or_undef(cx: &Context, loaded: Value, first_lane: u64) -> Value {
    if cx.settings.undef_everywhere { with_undef(cx, loaded, first_lane) } else { loaded }
}

pub(super) fn with_undef(cx: &Context, loaded: Value, first_lane: u64) -> Value {
    let is_wanted = cx.settings.undef_everywhere || cx.settings.undef_in_slots;
    let (world, g) = (cx.world, cx.g);
    let or_undef = |(lane, scalar): (u64, Scalar)| {
        if !is_wanted || g.is_const(scalar.bits) || world.holds_undef(&[scalar]) {
            return scalar;
        }
        let (width, root) = (g.width(scalar.bits), Key(scalar.bits.number().into()));
        let bits = world.undef(cx.side, cx.point.site.named("loaded").then(lane), root, width);
        let block = if scalar.is_pointer() { world.block(block::NONE) } else { FALSE };
        Scalar::select(
            g,
            world.input(Input::LoadIsUndef(width), 1, &[scalar.bits]),
            Scalar { bits, block, ..scalar },
            scalar,
        )
    };
    (first_lane..).zip(loaded).map(or_undef).collect()
}
