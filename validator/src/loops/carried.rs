//! The values that a loop brings to its head, and what is supposed of them. A supposition is made only if it holds on
//! entry, and each way back to the head must then prove it again.

use super::alignment::Cut;
use super::blocks::Body;
use super::counters::Counter;
use super::invariants::{Invariant, counts_otherwise};
use super::links::{Link, Partner, stepped};
use super::{Pass, Remedy};
use crate::Side;
use crate::term::{FALSE, Input, Key, Part, Site, Symbol, TRUE, Term};
use crate::value::{Leaf, Scalar, Shape, Value};
use crate::world::block;
use gepard_ir::{BlockId, InstId, Op};

pub const COUNT_BITS: u32 = 64;

/// One scalar of a phi, or of another value that goes round the loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Carried {
    pub side: usize,
    /// The target's head.
    head: BlockId,
    pub phi: InstId,
    /// The phi's position among those of the cut point, and the scalar's in the phi.
    position: usize,
    pub scalar: usize,
    pub leaf: Leaf,
    is_cell: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Supposition {
    Follows {
        source: Carried,
        target: Carried,
        link: Link,
    },
    Constant(Carried),
    /// It is its value on entry, and this step for each trip of the target.
    Counts(Carried, i64),
    /// The target goes back to this head only before the trip in which a counter meets its limit.
    Ends(BlockId),
    Holds(Carried, Invariant),
    NeverUndef(Carried),
    /// A pointer stays based on the parameters that it is based on at first.
    KeepsOrigin(Carried),
    /// A pointer does not point into this block, which no input can name.
    Avoids(Carried, u64),
    KeepsMemory(BlockId),
    LeaksNoUndef(BlockId),
    /// The [separations](crate::world::World::separations) of a trip hold.
    Apart(BlockId),
}

/// The state at the head of a loop.
pub struct Head {
    pub cut: Cut,
    /// Those of the two loops. The source's is not the cut point's block if the loop was rotated.
    pub heads: [BlockId; 2],
    pub phis: [Vec<Value>; 2],
    pub entry: [Vec<Value>; 2],
    pub live: [Vec<Value>; 2],
    pub facts: Vec<Term>,
    pub memory: Option<u32>,
    pub has_leaked_undef: bool,
    counters: [Vec<Counter>; 2],
    pub counts_otherwise: bool,
    /// The number of the trip, if the counters are to follow it, and where that is not the last.
    trips: Option<Term>,
    pub goes_on: Option<Term>,
    /// With whether it is likely to be right even if it cannot be proved as it stands.
    pub suppositions: Vec<(Supposition, bool)>,
    /// Scalars that may hold anything but what their suppositions rule out, with the special blocks that they may be in.
    free: Vec<(Carried, Vec<u64>)>,
}

impl Head {
    pub fn entry_of(&self, carried: Carried) -> Scalar {
        carried.of(slices(&self.entry))
    }

    pub fn counter(&self, carried: Carried) -> Option<&Counter> {
        self.counters[carried.side].iter().find(|it| it.phi == carried.phi)
    }

    fn set(&mut self, carried: Carried, value: Scalar) {
        self.phis[carried.side][carried.position][carried.scalar] = value;
    }
}

impl Carried {
    pub fn of(self, phis: [&[Value]; 2]) -> Scalar {
        phis[self.side][self.position][self.scalar]
    }

    pub fn site(self) -> Site {
        Site(self.side as u64)
            .then(self.head.as_u32().into())
            .then(self.phi.as_u32().into())
            .then(self.scalar as u64)
            .then(self.is_cell.into())
    }

    /// Whether only phis pass one value round the loop.
    fn looks_constant(self, body: &Body, head: BlockId) -> bool {
        let (mut seen, mut pending, mut sources) = (vec![self.phi], vec![self.phi], Vec::new());
        while let Some(inst) = pending.pop().map(|id| &body.function.insts[id]) {
            for &operand in &inst.operands {
                match operand {
                    gepard_ir::Value::Inst(id) if seen.contains(&id) => {}
                    gepard_ir::Value::Inst(id) if body.cfg.dominates(head, body.block_of[&id]) => {
                        if !matches!(body.function.insts[id].op, Op::Phi { .. }) {
                            return false;
                        }
                        seen.push(id);
                        pending.push(id);
                    }
                    _ => sources.push(operand),
                }
            }
        }
        matches!(body.function.insts[self.phi].op, Op::Phi { .. }) && sources.iter().all(|source| *source == sources[0])
    }
}

pub fn slices(phis: &[Vec<Value>; 2]) -> [&[Value]; 2] {
    [&phis[0], &phis[1]]
}

impl Pass<'_, '_> {
    fn carried_by(&self, side: usize, Cut { blocks, .. }: Cut) -> Vec<Carried> {
        let (body, station) = (&self.bodies[side], &self.stations[side][&blocks[side]]);
        let first_cell = body.phis(blocks[side]).count() + station.carried.len();
        let of_phi = |(position, phi): (usize, InstId)| {
            let leaves = Shape::new(body.module, body.function.insts[phi].ty).unwrap_or_default().leaves.into_iter();
            leaves.enumerate().map(move |(scalar, leaf)| Carried {
                side,
                head: blocks[1],
                phi,
                position,
                scalar,
                leaf,
                is_cell: position >= first_cell,
            })
        };
        let further = station.carried.iter().copied().chain(station.cells.iter().map(|cell| cell.load));
        body.phis(blocks[side]).chain(further).enumerate().flat_map(of_phi).collect()
    }

    /// Decides what to suppose at a loop's head, given the values and the facts on entry.
    pub(super) fn suppose(&mut self, cut: Cut, entry: [Vec<Value>; 2], facts: &[Term]) -> Head {
        let heads = [0, 1].map(|side| self.bodies[side].innermost_head(cut.blocks[side]).expect("it is in a loop"));
        let mut head = Head {
            cut,
            heads,
            phis: entry.clone(),
            entry,
            live: Default::default(),
            facts: Vec::new(),
            memory: None,
            has_leaked_undef: false,
            counters: [0, 1].map(|side| self.bodies[side].counters(heads[side])),
            counts_otherwise: counts_otherwise(self.bodies, cut),
            trips: None,
            goes_on: None,
            suppositions: Vec::new(),
            free: Vec::new(),
        };
        let (mut free, mut taken) = (Vec::new(), Vec::new());
        let theirs = self.carried_by(1, cut);
        // A counter is then related to others of its own side too.
        let [old, new] = head.counters.each_ref().map(Vec::len);
        let is_around = |it: &Cut| it.trips > 1 && self.bodies[1].heads_around(it.blocks[1]).any(|it| it == heads[1]);
        if cut.trips > 1 || (new > 1 && (new > old || self.cuts.iter().any(is_around))) {
            head.trips = Some(self.count_trips(&mut head, &theirs, facts));
        }
        for carried in theirs {
            if !self.suppose_constant(&mut head, carried) {
                self.set_free(&mut head, carried, facts);
                free.push(carried);
            }
        }
        for carried in self.carried_by(0, cut) {
            if self.suppose_constant(&mut head, carried) {
                continue;
            }
            let Some(Partner { target, link, is_likely }) = self.partner(&head, carried, &free, &taken, facts) else {
                let stays = Some(Supposition::Constant(carried))
                    .filter(|it| carried.is_cell && !self.lessons.dropped.contains(it));
                match stays {
                    Some(stays) => head.suppositions.push((stays, false)),
                    None => self.set_free(&mut head, carried, facts),
                }
                continue;
            };
            taken.push(target);
            let value = self.linked(slices(&head.phis), target, carried.leaf, &link);
            head.set(carried, value);
            head.suppositions.push((Supposition::Follows { source: carried, target, link }, is_likely));
        }
        head
    }

    fn suppose_constant(&mut self, head: &mut Head, carried: Carried) -> bool {
        let supposition = Supposition::Constant(carried);
        let fits = !self.lessons.dropped.contains(&supposition)
            && carried.looks_constant(&self.bodies[carried.side], head.heads[carried.side]);
        head.suppositions.extend(fits.then_some((supposition, false)));
        fits
    }

    /// What a counter gains in one trip of the target, if that is a plain sum.
    pub(super) fn step_of(&self, head: &Head, carried: Carried) -> Option<i64> {
        let (pair, entry) = (self.world.pair, head.entry_of(carried));
        let is_flat = !entry.is_pointer() || (pair.pointer_bits == pair.index_bits && !pair.spaces.are_several());
        let is_plain = is_flat && self.g.width(entry.bits) <= COUNT_BITS && !self.world.holds_undef(&[entry]);
        let trips = if carried.side == 0 { head.cut.trips } else { 1 };
        head.counter(carried).filter(|_| is_plain).map(|it| it.step * i64::from(trips))
    }

    /// Counters that follow one number of trips are apart by what they were on entry.
    fn suppose_counting(&mut self, head: &mut Head, carried: Carried) -> Option<Scalar> {
        let (step, trips) = self.step_of(head, carried).zip(head.trips)?;
        let supposition = Some(Supposition::Counts(carried, step)).filter(|it| !self.lessons.dropped.contains(it))?;
        head.suppositions.push((supposition, true));
        Some(stepped(self.g, head.entry_of(carried), step, trips))
    }

    /// Gives the scalar a value of its own.
    fn set_free(&mut self, head: &mut Head, carried: Carried, facts: &[Term]) {
        if let Some(value) = self.suppose_counting(head, carried) {
            self.suppose_invariants(head, carried, value, facts);
            return head.set(carried, value);
        }
        let (world, g, entry) = (self.world, self.g, head.entry_of(carried));
        let site = carried.site();
        let part = |part: Part, width: u32| world.input(Input::Carried(site, part), width, &[]);
        let mut value = Scalar::number(part(Part::Bits, g.width(entry.bits)), part(Part::Poison, 1));
        let mut special = Vec::new();
        if entry.is_pointer() {
            special = self.steppers[carried.side].memory().special_blocks(entry.block);
            special.extend(self.lessons.dropped.iter().filter_map(|it| match *it {
                Supposition::Avoids(other, block) if other == carried => Some(block),
                _ => None,
            }));
            special.sort_unstable();
            let choose =
                |rest: Term, &it: &u64| g.ite(g.eq_int(part(Part::Local, block::BITS), it), world.block(it), rest);
            value.block = special.iter().fold(g.zext(part(Part::Block, world.pair.block_bits), block::BITS), choose);
            let keeps = Some(Supposition::KeepsOrigin(carried))
                .filter(|it| self.world.tracks_origins && !self.lessons.dropped.contains(it));
            let lineage = if world.tracks_origins { part(Part::Lineage, 1) } else { FALSE };
            value.origin = if keeps.is_some() { entry.origin } else { world.unknown_origin(lineage) };
            head.suppositions.extend(keeps.map(|keeps| (keeps, false)));
        }
        // The source's undef may be any one value.
        let never_undef = Supposition::NeverUndef(carried);
        if carried.side == 1 && (world.holds_undef(&[entry]) || self.lessons.dropped.contains(&never_undef)) {
            let bits = world.undef(Side::Target, site, Key(site.0), g.width(value.bits));
            let undef =
                Scalar { bits, block: if entry.is_pointer() { world.block(block::NONE) } else { FALSE }, ..value };
            value = Scalar::select(g, part(Part::Undef, 1), undef, value);
        } else {
            head.suppositions.extend((carried.side == 1).then_some((never_undef, false)));
            self.suppose_invariants(head, carried, value, facts);
        }
        head.set(carried, value);
        head.free.push((carried, special));
    }

    /// What a way back to the head owes, each with what to do if it cannot be proved. `latest` are the values that it
    /// brings.
    pub(super) fn owed(&mut self, head: &Head, latest: [&[Value]; 2]) -> Vec<(Term, Remedy)> {
        let (g, world, entry, mut all) = (self.g, self.world, slices(&head.entry), Vec::new());
        // What the next trip is supposed to start from.
        let mut next = latest.map(<[Value]>::to_vec);
        for (supposition, _) in &head.suppositions {
            if let Supposition::Counts(carried, step) = *supposition {
                next[carried.side][carried.position][carried.scalar] =
                    stepped(g, carried.of(slices(&head.phis)), step, g.int(COUNT_BITS, 1));
            }
        }
        let next = slices(&next);
        for (supposition, is_likely) in head.suppositions.iter().cloned() {
            let goal = match supposition {
                Supposition::Follows { source, target, ref link } => {
                    let (new, site) = (self.linked(next, target, source.leaf, link), source.site().named("back"));
                    self.refinement(source.of(latest), new, site)
                }
                Supposition::Ends(_) => head.goes_on.unwrap_or(TRUE),
                Supposition::Counts(carried, _) => {
                    let [old, new] = if carried.side == 0 { [latest, next] } else { [next, latest] };
                    self.refinement(carried.of(old), carried.of(new), carried.site().named("back"))
                }
                Supposition::Constant(carried) if carried.of(latest) == carried.of(entry) => TRUE,
                Supposition::Constant(carried) if carried.is_cell => {
                    self.refinement(carried.of(latest), carried.of(entry), carried.site().named("back"))
                }
                Supposition::Constant(carried) if world.holds_undef(&[carried.of(latest), carried.of(entry)]) => FALSE,
                Supposition::Constant(carried) => g.all(
                    carried.of(latest).terms().into_iter().zip(carried.of(entry).terms()).map(|(a, b)| g.eq(a, b)),
                ),
                Supposition::Holds(carried, _) | Supposition::NeverUndef(carried)
                    if world.holds_undef(&[carried.of(latest)]) =>
                {
                    FALSE
                }
                Supposition::KeepsOrigin(carried) => g.eq(carried.of(latest).origin, carried.of(entry).origin),
                Supposition::Holds(carried, ref invariant) => invariant.of(g, carried.of(next), carried.of(entry)),
                _ => TRUE,
            };
            all.push((goal, Remedy::Drop { supposition, is_likely }));
        }
        for (carried, special) in head.free.iter().filter(|(carried, _)| carried.leaf.is_pointer()) {
            let reached = self.steppers[carried.side].memory().special_blocks(carried.of(latest).block);
            let drop = |block: u64| {
                (FALSE, Remedy::Drop { supposition: Supposition::Avoids(*carried, block), is_likely: false })
            };
            all.extend(reached.into_iter().filter(|block| !special.contains(block)).map(drop));
        }
        all
    }

    /// The source's copy of a value that both sides share, with undef of its own.
    pub(super) fn for_source(&self, value: &[Scalar]) -> Value {
        let (world, g) = (self.world, self.g);
        let mut terms: Vec<Term> = value.iter().flat_map(|scalar| scalar.terms()).collect();
        g.substitute(&mut terms, crate::term::Mentions::UNDEF, |_, symbol, width| match symbol {
            Symbol::Undef(Side::Target, site) => {
                Some(world.undef(Side::Source, site.named("source"), world.trail(site).root, width))
            }
            _ => None,
        });
        terms.chunks(4).map(Scalar::from_terms).collect()
    }
}
