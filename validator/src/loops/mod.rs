//! Proofs by cut points. Blocks of the two functions are paired, among them the head of every loop. From each pair, in
//! any state that both sides share, both run on to the next cut point, and must arrive at the same one in a state that
//! refines. That holds for every trip count, and keeps each query about a small part of the function.
//!
//! A failure is no counterexample. It teaches something, such as a cut point to give up, and the proof starts again.

mod blocks;
mod carried;
mod congruence;
mod edges;
mod local;
mod merge;
mod premises;
mod scopes;
mod step;

use crate::Approximation;
use crate::Side;
use crate::semantics::{Settings, Slot, Stepper, Stop, TagKeys};
use crate::solver::Solver;
use crate::term::{Graph, Input, Key, Site, Symbol, Term};
use crate::world::{Pair, World};
use blocks::{Body, match_blocks};
use carried::{Head, Supposition};
use edges::Edge;
use gepard_ir::BlockId;
use local::Prover;
use merge::Merger;
pub use premises::calls_what_returns_twice;
use rustc_hash::{FxHashMap, FxHashSet};
use scopes::Scopes;

const MAX_PASSES: usize = 16;

pub struct Proof {
    /// Memory may hold undef at some cut point, where the proof takes it to hold some value or poison.
    pub may_hide_undef: bool,
}

/// What earlier passes showed.
#[derive(Default)]
struct Lessons {
    /// By the source's block.
    uncut: FxHashSet<BlockId>,
    dropped: FxHashSet<Supposition>,
    /// For values round loops, by their sites, how many tiers of invariants are looked for.
    studied: FxHashMap<Site, u8>,
}

/// What to try when a goal is not proved, before the segment is made larger.
enum Remedy {
    None,
    /// Give up the cut point that the goal is about.
    Uncut(usize),
    Drop {
        supposition: Supposition,
        is_likely: bool,
    },
}

struct Failure {
    /// The cut point whose segment it is in.
    number: usize,
    claim: Term,
    remedy: Remedy,
    what: &'static str,
}

/// One run through all the segments.
struct Pass<'p, 'w> {
    world: &'w World<'w>,
    g: &'w Graph,
    bodies: &'p [Body<'w>; 2],
    lessons: &'p Lessons,
    prover: &'p mut Prover<'w>,
    merger: &'p mut Merger,
    keys: &'p mut [TagKeys; 2],
    scopes: &'p Scopes,
    steppers: [Stepper<'w>; 2],
    cuts: Vec<[BlockId; 2]>,
    /// For each side, the cut point at each block that is one, and the blocks of each cut point's segment.
    numbers: [FxHashMap<BlockId, usize>; 2],
    segments: [Vec<Vec<BlockId>>; 2],
    /// For each side, the blocks that belong to several segments.
    repeated: [FxHashSet<BlockId>; 2],
    /// For each cut point, the ways to it from before its loop, and the state that it is supposed to have.
    edges: Vec<Vec<Edge>>,
    heads: FxHashMap<usize, std::rc::Rc<Head>>,
    failures: Vec<Failure>,
    unmodelled: [FxHashSet<(Key, Approximation)>; 2],
    may_hide_undef: bool,
}

fn bodies<'p>(pair: &Pair<'p>) -> Option<[Body<'p>; 2]> {
    let body = |side: Side| Some(Body::new(pair.module(side), pair.function(side).filter(|it| !it.is_declaration())?));
    Some([body(Side::Source)?, body(Side::Target)?])
}

/// Whether the two functions are one in all that matters, whatever is undef.
pub fn are_congruent(pair: &Pair) -> bool {
    bodies(pair).is_some_and(|bodies| congruence::holds(pair, &bodies))
}

/// `milliseconds` is the budget of the whole check, of which each query gets a share.
pub fn prove(solver: &mut Solver, pair: &Pair, settings: &Settings, milliseconds: u64) -> Option<Proof> {
    let bodies = bodies(pair)?;
    let cuts = match_blocks(&bodies).filter(|cuts| premises::allow_induction(pair, &bodies, cuts))?;
    let (slots, mut world) = (premises::match_slots(&bodies)?, World::symbolic(pair));
    // A global that is absent would not fit the axioms of an object that exists.
    world.is_coarse = pair.globals.iter().all(|global| !global.may_be_absent);
    let (mut prover, mut lessons) = (Prover::new(&world, &slots, solver, milliseconds), Lessons::default());
    let ((mut merger, mut keys), scopes) = (Default::default(), Scopes::new(&bodies, &cuts));
    for _ in 0..MAX_PASSES {
        let cuts: Vec<_> = cuts.iter().copied().filter(|cut| !lessons.uncut.contains(&cut[0])).collect();
        let tools = Tools { prover: &mut prover, merger: &mut merger, keys: &mut keys, scopes: &scopes };
        let mut pass = Pass::new(&world, settings, (&bodies, &slots), cuts, &lessons, tools).ok()?;
        (0..pass.cuts.len())
            .try_for_each(|number| pass.step(number))
            .ok()?;
        if pass.failures.is_empty() {
            let [own, theirs] = &pass.unmodelled;
            return theirs.is_subset(own).then_some(Proof { may_hide_undef: pass.may_hide_undef });
        }
        let learnt = pass.learn()?;
        lessons.uncut.extend(learnt.uncut);
        lessons.dropped.extend(learnt.dropped);
        lessons.studied.extend(learnt.studied);
        if prover.solver.budget == 0 {
            break;
        }
    }
    None
}

/// What lasts from one pass to the next.
struct Tools<'p, 'w> {
    prover: &'p mut Prover<'w>,
    merger: &'p mut Merger,
    keys: &'p mut [TagKeys; 2],
    scopes: &'p Scopes,
}

impl<'p, 'w> Pass<'p, 'w> {
    fn new(
        world: &'w World<'w>,
        settings: &'w Settings,
        (bodies, slots): (&'p [Body<'w>; 2], &'w [Slot]),
        cuts: Vec<[BlockId; 2]>,
        lessons: &'p Lessons,
        Tools { prover, merger, keys, scopes }: Tools<'p, 'w>,
    ) -> Result<Self, Stop> {
        let numbers = [0, 1]
            .map(|side| cuts.iter().enumerate().map(|(number, cut)| (cut[side], number)).collect::<FxHashMap<_, _>>());
        let segments = [0, 1].map(|side| {
            cuts.iter()
                .map(|cut| bodies[side].segment(cut[side], |block| numbers[side].contains_key(&block)))
                .collect::<Vec<_>>()
        });
        let repeated = segments.each_ref().map(|segments| {
            let mut seen = FxHashSet::default();
            segments.iter().flatten().copied().filter(|&block| !seen.insert(block)).collect()
        });
        // A choice from an earlier pass may be one that the target has yet to make.
        world.precedents.replace(Some(Default::default()));
        let mut edges = vec![Vec::new(); cuts.len()];
        edges[0].push(Edge::default());
        let stepper = |side: Side| Stepper::new(world, side, settings, slots);
        let steppers = [stepper(Side::Source)?, stepper(Side::Target)?];
        let (heads, failures, unmodelled) = Default::default();
        let (g, may_hide_undef) = (&world.g, !slots.is_empty() && cuts.len() > 1);
        Ok(Self {
            world,
            g,
            bodies,
            lessons,
            prover,
            merger,
            keys,
            scopes,
            steppers,
            cuts,
            numbers,
            segments,
            repeated,
            edges,
            heads,
            failures,
            unmodelled,
            may_hide_undef,
        })
    }

    /// What to do differently. `None` if nothing is left to try.
    fn learn(&self) -> Option<Lessons> {
        let (mut learnt, mut last_resort) = (Lessons::default(), Lessons::default());
        let is_guess = |failure: &Failure| matches!(failure.remedy, Remedy::Drop { is_likely: false, .. });
        let guesses_failed = self.failures.iter().any(is_guess);
        let optional =
            |number: usize| Some(self.cuts[number][0]).filter(|&block| number > 0 && !self.bodies[0].is_head(block));
        for failure @ Failure { number, claim, remedy, .. } in &self.failures {
            let arrival = if let Remedy::Uncut(next) = remedy { optional(*next) } else { None };
            let successors =
                self.segments[0][*number].iter().flat_map(|&block| self.bodies[0].function.successors(block));
            let exits = successors.filter_map(|block| optional(*self.numbers[0].get(&block)?));
            let unstudied = self.unstudied_in(*claim);
            match (arrival.or(optional(*number)), remedy) {
                (_, Remedy::Drop { supposition, .. }) if is_guess(failure) => {
                    learnt.dropped.extend([supposition.clone()])
                }
                // It may only follow from a wrong guess.
                _ if guesses_failed => {}
                (Some(block), _) => {
                    learnt.uncut.insert(block);
                    learnt.studied.extend(unstudied.into_iter().filter(|&(_, tier)| tier == 1));
                }
                _ if !unstudied.is_empty() => learnt.studied.extend(unstudied),
                (_, Remedy::Drop { supposition, .. }) => last_resort.dropped.extend([supposition.clone()]),
                _ => last_resort.uncut.extend(exits),
            }
        }
        [learnt, last_resort].into_iter().find(|it| it.uncut.len() + it.dropped.len() + it.studied.len() > 0)
    }

    /// The values round loops that the claim is about, each with the next tier of invariants.
    fn unstudied_in(&self, claim: Term) -> Vec<(Site, u8)> {
        let site = |term: Term| match self.g.symbol(term)? {
            Symbol::Input(Input::Carried(site, _)) => {
                Some((site, self.lessons.studied.get(&site).map_or(1, |tier| tier + 1)))
                    .filter(|&(_, tier)| tier <= carried::TIERS)
            }
            _ => None,
        };
        self.g.cone(&[claim]).into_iter().filter_map(site).collect()
    }
}
