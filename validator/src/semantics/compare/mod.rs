//! When one value, or one view of memory, refines another.
//!
//! Memory is compared at the places that either side wrote, which needs no quantifier. Only a write of unknown
//! extent needs a probe: one location that stands for all.

mod entrywise;

use crate::contract::Powers;
use crate::semantics::memory::{Apart, Content, Entry, Exposure, Left, Location, Memory, Other, Reader, View, Write};
use crate::term::{Choice, FALSE, Facts, Graph, Input, Key, Mentions, Part, Site, Symbol, TRUE, Term};
use crate::value::{Leaf, Scalar, Value, origin};
use crate::world::block;

/// Larger writes are compared through the probe.
const MAX_LISTED_BYTES: u64 = 64;
const MAX_REPLAYED_BYTES: u64 = 1024;
const MAX_LISTED_TERMS: usize = 300;

/// Builds conditions under which what `after` holds refines what `before` holds.
#[derive(Clone, Copy)]
pub struct Comparison<'c> {
    pub before: &'c Memory<'c>,
    pub after: &'c Memory<'c>,
    /// Whether memory is compared write by write where the writes pair up. That is stricter, so it can only prove.
    pub is_entrywise: bool,
    /// Whether pointers must also be based on the same parameters, since one will stand for both.
    pub by_origin: bool,
}

/// One place that was compared. Its location is in the terms of `before`.
pub struct Checked {
    pub at: Location,
    pub refines: Term,
    pub before: Vec<Scalar>,
    pub after: Vec<Scalar>,
    /// Set if both sides hold one scalar of this type there, rather than bytes.
    pub leaf: Option<Leaf>,
    pub site: Site,
}

pub struct MemoryQuery<'q> {
    pub views: [&'q View; 2],
    /// What holds wherever the answer matters.
    pub guard: Term,
    pub site: Site,
    /// Whether it is checked elsewhere that both sides made the same calls with side effects.
    pub events_agree: bool,
    /// Whether what comes next can tell which of the caller's objects are alive.
    pub reaches_all: bool,
    /// The token of the call that is to read the memory.
    pub reader: Option<Term>,
    /// The variable for a part of the probe.
    pub probe: &'q dyn Fn(Part, u32) -> Term,
}

fn are_alike(g: &Graph, before: &[Scalar], after: &[Scalar]) -> bool {
    let alike = |(a, b): (&Scalar, &Scalar)| g.width(a.bits) == g.width(b.bits) && a.is_pointer() == b.is_pointer();
    before.len() == after.len() && before.iter().zip(after).all(alike)
}

impl Comparison<'_> {
    pub fn values(&self, before: &[Scalar], after: &[Scalar], site: Site) -> Term {
        self.observe(before, after, site, Self::scalar)
    }

    pub fn bytes(&self, before: &[Scalar], after: &[Scalar], site: Site) -> Term {
        self.observe(before, after, site, Self::byte)
    }

    /// A value with undef must not be able to show two faces where the other, for all its choices, shows one. So
    /// it is then observed twice.
    fn observe(&self, before: &[Scalar], after: &[Scalar], site: Site, one: fn(&Self, Scalar, Scalar) -> Term) -> Term {
        let (world, g) = (self.before.world, self.before.g());
        if !are_alike(g, before, after) {
            return FALSE;
        }
        let freezes = || {
            let cone = g
                .cone_mentioning(&before.iter().map(|scalar| scalar.bits).collect::<Vec<_>>(), Mentions::SOURCE_CHOICE);
            cone.into_iter()
                .any(|term| matches!(g.symbol(term), Some(Symbol::Choice(_, Choice::Freeze | Choice::Undef, _))))
        };
        let looks = if world.holds_undef(after) && freezes() { 2 } else { 1 };
        g.all((0..looks).map(|look| {
            let [before, after] = self.look(before, after, site, look);
            world.settle_term(g.all(before.iter().zip(&after).map(|(&a, &b)| one(self, a, b))))
        }))
    }

    fn look(&self, before: &[Scalar], after: &[Scalar], site: Site, look: u64) -> [Value; 2] {
        let (world, step) = (self.before.world, [Key(look).named("observed")]);
        [world.use_value(before, site.then(look), &step), world.use_value(after, site.then(look + 2), &step)]
    }

    /// In a concrete run, the values with the undef that `values` saw to differ, so that an example of them does too.
    pub fn as_they_differ(&self, before: &[Scalar], after: &[Scalar], site: Site) -> [Value; 2] {
        let (world, g) = (self.before.world, self.before.g());
        let differ = |[before, after]: &[Value; 2]| {
            are_alike(g, before, after)
                && world.settle_term(g.all(before.iter().zip(after).map(|(&a, &b)| self.scalar(a, b)))) == FALSE
        };
        (0..2).map(|look| self.look(before, after, site, look)).find(differ).unwrap_or([before.into(), after.into()])
    }

    fn same_object(&self, before: Term, after: Term) -> Term {
        self.before.g().eq(self.before.identity(before), self.after.identity(after))
    }

    fn is_based_alike(&self, before: Scalar, after: Scalar) -> Term {
        if self.by_origin { self.before.g().eq(before.origin, after.origin) } else { TRUE }
    }

    fn scalar(&self, before: Scalar, after: Scalar) -> Term {
        let g = self.before.g();
        let mut anything = self.before.world.is_wholly_undef(before.bits);
        let mut same = g.eq(before.bits, after.bits);
        if before.is_pointer() {
            let objectless = self.before.is_block(before.block, block::NONE);
            anything = g.and(anything, objectless);
            same = g.and(same, self.same_object(before.block, after.block));
            if same != TRUE {
                let may_do_more = g.or(objectless, self.after.is_block(after.block, block::WILD));
                let same_address = || g.eq(self.before.address(before), self.after.address(after));
                let both_null = g.and(self.before.is_null(before), self.after.is_null(after));
                same = g.any([
                    same,
                    both_null,
                    if may_do_more == FALSE { FALSE } else { g.and(may_do_more, same_address()) },
                ]);
            }
            let is_weaker = self.after.carries(after, origin::READ_ONLY);
            same = g.and(same, g.implies(is_weaker, g.or(objectless, self.before.carries(before, origin::READ_ONLY))));
            same = g.and(same, self.is_based_alike(before, after));
        }
        g.and(g.or(before.poison, g.and(g.not(after.poison), g.or(anything, same))), self.adds_no_copy(before, after))
    }

    /// A pointer that stands for poison may be a copy of a parameter, which a segment cannot follow to its capture.
    fn adds_no_copy(&self, before: Scalar, after: Scalar) -> Term {
        let g = self.before.g();
        if !self.before.world.parameters_escape || !after.is_pointer() || g.width(after.poison) > 1 {
            return TRUE;
        }
        let is_based = g.any([origin::MARKS, origin::UNKNOWN].map(|marks| self.after.carries(after, marks)));
        let may_be_copy =
            g.all([g.not(after.poison), is_based, g.not(self.after.is_block(after.block, block::NUMBER))]);
        g.not(g.and(before.poison, may_be_copy))
    }

    fn byte(&self, before: Scalar, after: Scalar) -> Term {
        let g = self.before.g();
        if before == after && self.before.outer(before.block) == TRUE {
            return TRUE;
        }
        let was = |tag: u64| self.before.is_block(before.block, tag);
        let is = |tag: u64| self.after.is_block(after.block, tag);
        let provenance = g.any([
            was(block::NONE),
            was(block::NUMBER),
            is(block::WILD),
            g.and(was(block::WILD), is(block::NUMBER)),
            g.and(self.same_object(before.block, after.block), self.is_based_alike(before, after)),
        ]);
        let anything = self.before.world.is_wholly_undef(before.bits);
        if g.width(before.poison) == 1 {
            let same = g.and(provenance, g.or(anything, g.eq(before.bits, after.bits)));
            return g.and(g.or(before.poison, g.and(g.not(after.poison), same)), self.adds_no_copy(before, after));
        }
        let matters = g.not(before.poison);
        let differs = g.ite(anything, g.zero(8), g.xor(before.bits, after.bits));
        g.and(g.is_zero(g.and(matters, g.or(differs, after.poison))), g.or(provenance, g.is_zero(matters)))
    }

    fn side(&self, index: usize) -> &Memory<'_> {
        [self.before, self.after][index]
    }

    /// The local of a view that has this identity, or else `otherwise`.
    fn find(&self, side: usize, view: &View, identity: Term, otherwise: Term) -> Term {
        let usable =
            |local: &Exposure| Exposure { nameable: self.before.g().or(local.readable, local.writable), ..*local };
        self.side(side).import(&view.locals.iter().map(usable).collect::<Vec<_>>(), || identity, otherwise)
    }

    /// The other side's name for a block; no object if it has none in view.
    fn counterpart(&self, from: usize, views: [&View; 2], block: Term) -> Term {
        let memory = self.side(from);
        if std::ptr::eq(self.before, self.after) {
            return block;
        }
        memory.by_block(block, |leaf| match memory.local(leaf) {
            Some(local) => self.find(1 - from, views[1 - from], local.identity, memory.world.block(block::NONE)),
            None => leaf,
        })
    }

    fn in_view(&self, side: usize, view: &View, facts: &Facts, block: Term) -> Term {
        let (memory, g) = (self.side(side), self.before.g());
        let are_two_sides = g.bool(self.before.side != self.after.side);
        let outer = match g.and(memory.includes(&view.outer, block), memory.outer(block)) {
            FALSE => FALSE,
            outer => {
                let ignored = g.or(memory.is_constant_global(block), g.and(are_two_sides, memory.is_private(block)));
                g.all([outer, memory.was_alive(facts, block, view.frees), g.not(ignored)])
            }
        };
        let local = |exposure: &Exposure| {
            g.and(exposure.readable, memory.is_block(block, block::FIRST_LOCAL + exposure.local as u64))
        };
        facts.reduce(g, g.any(view.locals.iter().map(local).chain([outer])))
    }

    /// The same objects are alive on both sides.
    fn lifetimes(&self, query: &MemoryQuery, facts: &Facts) -> Term {
        let (g, [before, after]) = (self.before.g(), query.views);
        // A callee that writes where only the other call rules that out has UB there.
        let is_disputed =
            query.reader.is_some() && self.before.world.pair.stakes.disputed.pointers.contains(Powers::WRITE);
        let kept = before.locals.iter().map(|exposure| {
            let block = self.before.world.block(block::FIRST_LOCAL + exposure.local as u64);
            g.implies(
                g.or(exposure.readable, g.and(exposure.writable, g.bool(!is_disputed))),
                g.not(self.after.is_block(self.counterpart(0, query.views, block), block::NONE)),
            )
        });
        let freed =
            self.before.freed_blocks(0).chain(self.after.freed_blocks(0)).filter(|_| query.reaches_all).map(|block| {
                let block =
                    self.before.by_block(block, |leaf| g.ite(self.before.outer(leaf), leaf, g.zero(block::BITS)));
                g.eq(self.before.was_alive(facts, block, before.frees), self.after.was_alive(facts, block, after.frees))
            });
        g.all(kept.chain(freed))
    }

    /// Whether `after` refines `before` in all that `before` has in view, and the places that were compared.
    pub fn memory(&self, query: &MemoryQuery) -> (Term, Vec<Checked>) {
        Self { by_origin: self.before.world.tracks_origins, ..*self }.memory_in_view(query)
    }

    fn memory_in_view(&self, query: &MemoryQuery) -> (Term, Vec<Checked>) {
        let (world, g) = (self.before.world, self.before.g());
        let facts = Facts::new(g, query.guard);
        let entrywise = self.entrywise(query);
        if entrywise == TRUE || (self.is_entrywise && entrywise != FALSE) {
            return (g.and(entrywise, self.lifetimes(query, &facts)), Vec::new());
        }
        let shared = if std::ptr::eq(self.before, self.after) { query.views[0].end.min(query.views[1].end) } else { 0 };
        let (mut checked, mut needs_probe, mut havocs) = (Vec::new(), false, [Vec::new(), Vec::new()]);
        let mut seen = rustc_hash::FxHashSet::default();
        // Otherwise it matters where the events come among the other calls.
        let mut entries = (0..2).flat_map(|side| &self.side(side).log[shared..query.views[side].end]);
        let has_only_events = !entries.any(|entry| matches!(entry, Entry::Havoc(havoc) if !havoc.is_event));
        for side in 0..2 {
            for entry in &self.side(side).log[shared..query.views[side].end] {
                let guard = facts.reduce(g, entry.guard());
                let write = match entry {
                    _ if guard == FALSE => continue,
                    Entry::Write(write) => write,
                    Entry::Havoc(_) if query.events_agree && has_only_events => continue,
                    Entry::Havoc(havoc) => {
                        let dead = if let Left::Poison(span) = havoc.left { Some(span) } else { None };
                        havocs[side].push((guard, havoc.token, &havoc.outer, havoc.locals.len(), dead));
                        continue;
                    }
                };
                let mut blocks = [write.at.block; 2];
                blocks[1 - side] = self.counterpart(side, query.views, write.at.block);
                let matters = g.and(guard, self.in_view(0, query.views[0], &facts, blocks[0]));
                match g
                    .value_u64(write.size)
                    .filter(|&size| size <= if world.is_concrete() { MAX_REPLAYED_BYTES } else { MAX_LISTED_BYTES })
                {
                    _ if matters == FALSE => {}
                    None => needs_probe = true,
                    Some(size) => {
                        // A replay must make every comparison, since it cannot tell which of two alike was kept.
                        if seen.insert((matters, blocks, write.at.offset, size))
                            || (world.is_concrete() && checked.len() < 256)
                        {
                            checked.push(self.place(query, matters, blocks, write.at.offset, size, Some(write)));
                        }
                    }
                }
            }
        }
        // Many bytes at unknown distances from each other make a far smaller formula through the probe.
        let by_bytes = |place: &Checked| place.leaf.is_none() && place.refines != TRUE;
        let open_bytes: usize = checked.iter().filter(|place| by_bytes(place)).map(|place| place.before.len()).sum();
        let size = || g.cone(&checked.iter().map(|place| place.refines).collect::<Vec<_>>()).len();
        if !world.is_concrete() && open_bytes > 0 && (needs_probe || (open_bytes > 8 && size() > MAX_LISTED_TERMS)) {
            checked.retain(|place| !by_bytes(place));
            needs_probe = true;
        }
        if needs_probe || havocs[0] != havocs[1] {
            let outer = (query.probe)(Part::Block, world.pair.block_bits + 1);
            let mut blocks = [0, 1].map(|_| self.outer_probe(outer));
            blocks[1] = self.find(1, query.views[1], (query.probe)(Part::Local, block::BITS), blocks[1]);
            blocks[0] = self.counterpart(1, query.views, blocks[1]);
            // Counted from the first write, the probe is at a plain distance from the writes near it. A replay lists them.
            let first = self.before.log.iter().find_map(|entry| match entry {
                Entry::Write(write) if self.before.outer(write.at.block) == TRUE => Some(write.at.offset),
                _ => None,
            });
            let is_short = |entry: &Entry| matches!(entry, Entry::Write(write) if g.active_bits(write.size) <= MAX_REPLAYED_BYTES.ilog2());
            let listable = !world.is_concrete()
                && havocs[0] == havocs[1]
                && (0..2).all(|side| {
                    self.side(side).log.iter().all(|entry| is_short(entry) || matches!(entry, Entry::Havoc(_)))
                });
            let origin =
                first.filter(|&first| listable && !g.mentions(first, Mentions::SOURCE_CHOICE)).unwrap_or(world.word(0));
            let offset = self.before.advance(origin, (query.probe)(Part::Offset, world.pair.pointer_bits));
            let inside = g.ult(offset, self.before.size(blocks[0]));
            let matters = g.and(inside, self.in_view(0, query.views[0], &facts, blocks[0]));
            checked.push(self.place(query, matters, blocks, offset, 1, None));
        }
        (g.all(checked.iter().map(|place| place.refines).chain([self.lifetimes(query, &facts)])), checked)
    }

    /// The block that a probe's number names: a hidden global, or one that an input could name.
    fn outer_probe(&self, number: Term) -> Term {
        let (world, g) = (self.before.world, self.before.g());
        let visible = g.zext(g.extract(number, 0, world.pair.block_bits), block::BITS);
        let hidden = (1 << world.pair.block_bits..).zip(world.pair.hidden_globals());
        hidden.fold(visible, |otherwise, (own, global)| {
            g.ite(g.eq_int(number, own), world.block(global.block), otherwise)
        })
    }

    fn place(
        &self,
        query: &MemoryQuery,
        matters: Term,
        blocks: [Term; 2],
        offset: Term,
        size: u64,
        write: Option<&Write>,
    ) -> Checked {
        let g = self.before.g();
        let facts = Facts::new(g, g.and(query.guard, matters));
        let site = query.site.then(write.map_or(0, |write| write.site.0));
        let places = blocks.map(|block| Location { block: facts.select(g, block), offset });
        // If either side breaks a promise, the comparison does not matter. Locals have other numbers on the other side.
        let apart = [0, 1].map(|side| {
            let length = self.before.world.word(size);
            let is_shared = |apart: &&Apart| match apart.other {
                Other::Write(at, _) => {
                    g.and(self.before.outer(at.block), self.before.outer(places[side].block)) == TRUE
                }
                Other::Callee(_) => false,
            };
            let theirs = self.side(1 - side).apart_from(places[side], length).iter().filter(is_shared);
            self.side(side).apart_from(places[side], length).iter().chain(theirs).copied().collect::<Vec<_>>()
        });
        let readers = [0, 1].map(|side| {
            let reader = self.side(side).reader(&facts, site.then(side as u64));
            (Reader { end: query.views[side].end, apart: &apart[side], ..reader }, places[side])
        });
        // A byte that the callee does not read may differ.
        let is_read = |byte: u64| {
            let (token, byte) = (
                query.reader.filter(|_| self.before.world.pair.restricts_callees),
                self.before.shifted(places[0], byte),
            );
            let unread = query.views[0].unread.iter().chain(query.views.iter().flat_map(|view| &view.closed));
            let is_unread = g.any(unread.map(|&span| self.before.spans(span, byte)));
            g.and(g.not(is_unread), token.map_or(TRUE, |token| self.before.callee_does(Input::CallReads, token, byte)))
        };
        let at = readers[0].1;
        if let Some(&Write { content: Content::Scalar(_, leaf), align, .. }) = write
            && let [Some(before), Some(after)] = readers.map(|(reader, at)| reader.stored(at, leaf, align))
        {
            let mut refines = g.implies(matters, self.values(&[before], &[after], site));
            if refines != TRUE {
                refines = g.implies(g.any((0..size).map(is_read)), refines);
            }
            return Checked { at, refines, before: vec![before], after: vec![after], leaf: Some(leaf), site };
        }
        let [before, after] = readers.map(|(reader, at)| reader.bytes(at, size));
        // Bytes that the source neither copies nor stores as a pointer may be written back as the number that they are.
        let is_plain =
            |byte: &Scalar| [block::NUMBER, block::NONE].iter().any(|&it| self.before.is_block(byte.block, it) == TRUE);
        let has_pointers = |content: &Content| match content {
            Content::Copy(_) | Content::Scalar(_, Leaf::Pointer | Leaf::PointerIn(_)) => true,
            Content::Bytes(bytes) => !bytes.iter().all(is_plain),
            _ => false,
        };
        let moves_pointers = |entry: &Entry| match entry {
            Entry::Write(write) if has_pointers(&write.content) => {
                g.and(facts.reduce(g, write.guard), self.before.same_block(write.at.block, at.block))
            }
            _ => FALSE,
        };
        let strict = g.any(self.before.log[..query.views[0].end].iter().map(moves_pointers));
        let tagged = |(old, new): (&Scalar, &Scalar)| {
            let as_number = g.and(g.not(strict), self.after.is_block(new.block, block::NUMBER));
            Scalar { block: g.ite(as_number, self.before.world.block(block::NUMBER), old.block), ..*old }
        };
        let if_read =
            |(index, byte): (u64, Scalar)| byte.or_poison(g, g.sext(g.not(is_read(index)), g.width(byte.poison)));
        let expected: Vec<Scalar> = match before == after {
            true => before.clone(),
            false => (0..).zip(before.iter().zip(&after).map(tagged)).map(if_read).collect(),
        };
        Checked {
            at,
            refines: g.implies(matters, self.bytes(&expected, &after, site)),
            before,
            after,
            leaf: None,
            site,
        }
    }
}
