//! Proofs by cut points. Blocks of the two functions are paired, among them the head of every loop. From each pair, in
//! any state that both sides share, both run on to the next cut point, and must arrive at the same one in a state that
//! refines. Where a loop changed shape, the source takes as many trips as the target's one stands for. That holds for every trip count, and keeps each query about a small part of the function.
//!
//! A failure is no counterexample. It teaches something, such as a cut point to give up, and the proof starts again.

mod addresses;
mod alignment;
mod blocks;
mod carried;
mod cells;
mod congruence;
mod counters;
mod edges;
mod goals;
mod guide;
mod idle;
mod invariants;
mod links;
mod local;
mod merge;
mod paths;
mod premises;
mod reductions;
mod scopes;
mod stations;
mod step;

use crate::semantics::{Settings, Slot, Stations, Stepper, Stop, TagKeys};
use crate::solver::Solver;
use crate::term::{Graph, Input, Key, Site, Symbol, Term};
use crate::world::{Pair, World};
use crate::{Approximation, Obstacle, Side};
use alignment::{Alignment, Cut, alignments};
use blocks::Body;
use carried::{Head, Supposition};
use edges::Edge;
use gepard_ir::{BlockId, InstId, Op};
pub use idle::idle_exits;
use local::Prover;
use merge::Merger;
use rustc_hash::{FxHashMap, FxHashSet};
use scopes::Scopes;

const MAX_PASSES: usize = 16;
/// How many loads one failure may have watched.
const MAX_CELLS: usize = 8;

/// Where memory may hold undef at a cut point, at which a proof takes it to hold some value or poison.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hiding {
    Nowhere,
    /// In the slots, and where the function may have copied it from there.
    Own,
    Anywhere,
}

/// How a segment is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Whole,
    ByPaths,
}

/// Into which trips the source is run past the end of a segment.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sight {
    None,
    FirstTrips,
    NextTrips,
}

/// What earlier passes showed.
#[derive(Default)]
struct Lessons {
    /// Whether segments are run path by path, if they are short enough and differ in more than arithmetic.
    splits: bool,
    /// By the target's block.
    uncut: FxHashSet<BlockId>,
    foreseen: FxHashMap<BlockId, Sight>,
    /// The source's loads that become [cells](crate::semantics::Cell).
    watched: FxHashSet<InstId>,
    /// And those that could not.
    unwatchable: FxHashSet<InstId>,
    dropped: FxHashSet<Supposition>,
    /// For values round loops, by their sites, how many tiers of invariants are looked for.
    studied: FxHashMap<Site, u8>,
}

/// What to try when a goal is not proved, before the segment is made larger.
enum Remedy {
    None,
    /// Give up the cut point that the goal is about.
    Uncut(usize),
    Foresee(Sight),
    Drop {
        supposition: Supposition,
        is_likely: bool,
    },
}

struct Failure {
    /// The cut point whose segment it is in.
    number: usize,
    claim: Term,
    /// What would rule out the path on which it failed.
    foregone: Term,
    remedy: Remedy,
    what: &'static str,
}

impl Failure {
    /// A guess is cheap to drop, and says nothing of the segment.
    fn is_grave(&self) -> bool {
        !matches!(self.remedy, Remedy::Drop { is_likely: false, .. })
    }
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
    settings: &'w Settings,
    steppers: [Stepper<'w>; 2],
    alignment: &'p Alignment,
    /// Those of the alignment that have not been given up, and the number of each by the target's block.
    cuts: Vec<Cut>,
    numbers: FxHashMap<BlockId, usize>,
    /// The target's blocks whose segments are run path by path.
    split: FxHashSet<BlockId>,
    stations: [Stations; 2],
    has_changed_loops: bool,
    /// How many trips have been run ahead.
    previews: u32,
    /// For each cut point, the source's loads in its segment that the target lacks.
    lost_loads: FxHashMap<usize, Vec<InstId>>,
    /// For each cut point, the ways to it from before its loop, and the state that it is supposed to have.
    edges: Vec<Vec<Edge>>,
    heads: FxHashMap<usize, std::rc::Rc<Head>>,
    failures: Vec<Failure>,
    unmodelled: [FxHashSet<(Key, Approximation)>; 2],
    /// Whether a segment of the target makes an unchecked promise that outlasts it.
    has_lasting_promise: bool,
    /// Whether a segment's accesses and calls differ from the source's, which may break such a promise.
    acts_otherwise: bool,
    hiding: Hiding,
}

fn bodies<'p>(pair: &Pair<'p>) -> Option<[Body<'p>; 2]> {
    let body = |side: Side| Some(Body::new(pair.module(side), pair.function(side).filter(|it| !it.is_declaration())?));
    Some([body(Side::Source)?, body(Side::Target)?])
}

/// Whether the two functions are one in all that matters, whatever is undef.
pub fn are_congruent(pair: &Pair) -> bool {
    bodies(pair).is_some_and(|bodies| congruence::holds(pair, &bodies))
}

/// Those that are worth trying, the likelier first.
pub fn ways(pair: &Pair) -> Vec<Way> {
    let Some(bodies) = bodies(pair) else { return Vec::new() };
    let [old, new] = bodies.each_ref().map(|it| paths::steps(it, &it.function.order));
    match blocks::have_one_shape(&bodies) {
        false => vec![Way::ByPaths, Way::Whole],
        true if old == new => vec![Way::Whole],
        true => vec![Way::Whole, Way::ByPaths],
    }
}

fn vector_accesses(body: &Body) -> usize {
    let accessed = body.function.instructions().filter_map(|(_, inst)| match inst.op {
        Op::Load(_) => Some(inst.ty),
        Op::Store(_) => Some(body.module.type_of(body.function, inst.operands[0])),
        _ => None,
    });
    accessed.filter(|&ty| body.module.types.lanes(ty).is_some()).count()
}

/// `milliseconds` is the budget of the whole check, of which each query gets a share. The error is `None` unless the
/// proof failed in a loop.
pub fn prove(
    solver: &mut Solver,
    pair: &Pair,
    settings: &Settings,
    milliseconds: u64,
    way: Way,
) -> Result<Hiding, Option<Obstacle>> {
    let bodies = bodies(pair).ok_or(None)?;
    let (slots, mut world) = (premises::match_slots(&bodies).ok_or(None)?, World::symbolic(pair));
    // A global that is absent would not fit the axioms of an object that exists.
    world.is_coarse = pair.globals.iter().all(|global| !global.may_be_absent);
    world.splits_vectors = vector_accesses(&bodies[0]) != vector_accesses(&bodies[1]);
    world.tracks_origins = premises::origins_matter(&bodies) || pair.spaces.are_several();
    world.parameters_escape = premises::parameters_escape(&bodies);
    world.stores_addresses = addresses::are_stored(bodies[0].module, bodies[0].function);
    let (mut prover, mut first_failure) = (Prover::new(&world, &slots, solver, milliseconds), None);
    let (mut merger, mut keys) = Default::default();
    let splits = way == Way::ByPaths;
    let is_fit = |it: &&Alignment| (!splits || it.is_in_step()) && premises::allow_induction(pair, &bodies, it);
    for alignment in alignments(&bodies).iter().filter(is_fit) {
        let (scopes, mut lessons) = (Scopes::new(&bodies, alignment), Lessons { splits, ..Lessons::default() });
        let mut failure = None;
        for _ in 0..MAX_PASSES {
            let tools = Tools { prover: &mut prover, merger: &mut merger, keys: &mut keys, scopes: &scopes };
            let mut pass =
                Pass::new(&world, settings, (&bodies, &slots), alignment, &lessons, tools).map_err(|_| None)?;
            if let Some(number) = (0..pass.cuts.len()).find(|&number| pass.step(number).is_err()) {
                failure = pass.obstacle(number, "the two sides keep in step");
                if lessons.watched.is_empty() {
                    break;
                }
                lessons.unwatchable.extend(std::mem::take(&mut lessons.watched));
                continue;
            }
            let Some(first) = pass.failures.first() else {
                let [own, theirs] = &pass.unmodelled;
                return theirs.is_subset(own).then_some(pass.hiding).ok_or(None);
            };
            failure = pass.obstacle(first.number, first.what);
            let Some(learnt) = pass.learn().filter(|_| pass.prover.solver.budget > 0) else { break };
            lessons.uncut.extend(learnt.uncut);
            lessons.foreseen.extend(learnt.foreseen);
            lessons.watched.extend(learnt.watched);
            lessons.dropped.extend(learnt.dropped);
            lessons.studied.extend(learnt.studied);
        }
        first_failure = first_failure.or(failure);
    }
    Err(first_failure)
}

fn steppers<'w>(
    world: &'w World<'w>,
    settings: &'w Settings,
    slots: &'w [Slot],
    stations: &[Stations; 2],
) -> Result<[Stepper<'w>; 2], Stop> {
    let stepper = |side: Side| Stepper::new(world, side, settings, slots, &stations[side as usize]);
    Ok([stepper(Side::Source)?, stepper(Side::Target)?])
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
        alignment: &'p Alignment,
        lessons: &'p Lessons,
        Tools { prover, merger, keys, scopes }: Tools<'p, 'w>,
    ) -> Result<Self, Stop> {
        let cuts: Vec<Cut> =
            alignment.cuts.iter().copied().filter(|cut| !lessons.uncut.contains(&cut.blocks[1])).collect();
        let numbers = cuts.iter().enumerate().map(|(number, cut)| (cut.blocks[1], number)).collect();
        let split = if lessons.splits { paths::worth_splitting(bodies, &cuts) } else { FxHashSet::default() };
        let mut stations = [(0, &alignment.passable), (1, &FxHashSet::default())]
            .map(|(side, passable)| stations::stations(bodies, side, &cuts, passable, &split));
        let mut watched: Vec<InstId> = lessons.watched.iter().copied().collect();
        watched.sort_by_key(|id| (bodies[0].rank[&bodies[0].block_of[id]], *id));
        stations[0]
            .iter_mut()
            .for_each(|(&block, station)| station.cells = cells::cells(bodies, block, station, &watched));
        let has_changed_loops =
            !alignment.passable.is_empty() || cuts.iter().any(|&cut| invariants::counts_otherwise(bodies, cut));
        // A choice from an earlier pass may be one that the target has yet to make.
        world.precedents.replace(Some(Default::default()));
        let mut edges = vec![Vec::new(); cuts.len()];
        edges[0].push(Edge::default());
        let steppers = steppers(world, settings, slots, &stations)?;
        let (heads, failures, unmodelled) = Default::default();
        Ok(Self {
            world,
            g: &world.g,
            bodies,
            lessons,
            prover,
            merger,
            keys,
            scopes,
            settings,
            steppers,
            cuts,
            numbers,
            alignment,
            split,
            stations,
            has_changed_loops,
            previews: 0,
            lost_loads: FxHashMap::default(),
            edges,
            heads,
            failures,
            unmodelled,
            has_lasting_promise: false,
            acts_otherwise: false,
            hiding: Hiding::Nowhere,
        })
    }

    /// It names the loop that the cut point is in, or else the first that its segment leads to.
    fn obstacle(&self, number: usize, what: &'static str) -> Option<Obstacle> {
        let (target, block) = (&self.bodies[1], self.cuts[number].blocks[1]);
        let mut ahead = self.stations[1][&block].blocks.iter().flat_map(|&it| target.function.successors(it));
        let head = target.innermost_head(block).or_else(|| ahead.find(|&it| target.is_head(it)))?;
        Some(Obstacle { line: target.function.insts[target.function.blocks[head].insts[0]].line, claim: what.into() })
    }

    /// What to do differently. `None` if nothing is left to try.
    fn learn(&self) -> Option<Lessons> {
        let (mut learnt, mut last_resort) = (Lessons::default(), Lessons::default());
        let is_guess = |failure: &Failure| !failure.is_grave();
        let guesses_failed = self.failures.iter().any(is_guess);
        let optional = |number: usize| {
            Some(self.cuts[number].blocks[1]).filter(|&block| number > 0 && !self.bodies[1].is_head(block))
        };
        for failure @ Failure { number, claim, foregone, remedy, .. } in &self.failures {
            let arrival = if let Remedy::Uncut(next) = remedy { optional(*next) } else { None };
            let successors = self.stations[1][&self.cuts[*number].blocks[1]]
                .blocks
                .iter()
                .flat_map(|&block| self.bodies[1].function.successors(block));
            let exits = successors.filter_map(|block| optional(*self.numbers.get(&block)?));
            let is_new = |load: &InstId| {
                !self.lessons.watched.contains(load) && !self.lessons.unwatchable.contains(load) && *number > 0
            };
            let lost: Vec<InstId> =
                self.lost_loads.get(number).into_iter().flatten().copied().filter(is_new).take(MAX_CELLS).collect();
            let unstudied = self.unstudied_in(*claim);
            let unsettled = self.unstudied_in(*foregone);
            match (arrival.or(optional(*number)), remedy) {
                (_, Remedy::Drop { supposition, .. }) if is_guess(failure) => {
                    learnt.dropped.extend([supposition.clone()])
                }
                (_, &Remedy::Foresee(sight)) if sight == Sight::FirstTrips || lost.is_empty() => {
                    learnt.foreseen.extend([(self.cuts[*number].blocks[1], sight)])
                }
                // It may only follow from a wrong guess.
                _ if guesses_failed => {}
                _ if !unsettled.is_empty() => {
                    learnt.studied.extend(unsettled.into_iter().map(|it| (it.0, invariants::TIERS)))
                }
                _ if !lost.is_empty() => learnt.watched.extend(lost),
                (Some(block), _) => {
                    learnt.uncut.insert(block);
                    learnt.studied.extend(unstudied.into_iter().filter(|&(_, tier)| tier == 1));
                }
                _ if !unstudied.is_empty() => learnt.studied.extend(unstudied),
                (_, Remedy::Drop { supposition, .. }) => last_resort.dropped.extend([supposition.clone()]),
                _ => last_resort.uncut.extend(exits),
            }
        }
        [learnt, last_resort]
            .into_iter()
            .find(|it| it.uncut.len() + it.foreseen.len() + it.watched.len() + it.dropped.len() + it.studied.len() > 0)
    }

    /// The values round loops that the claim is about, each with the next tier of invariants.
    fn unstudied_in(&self, claim: Term) -> Vec<(Site, u8)> {
        let site = |term: Term| match self.g.symbol(term)? {
            Symbol::Input(Input::Carried(site, _)) => {
                Some((site, self.lessons.studied.get(&site).map_or(1, |tier| tier + 1)))
                    .filter(|&(_, tier)| tier <= invariants::TIERS)
            }
            _ => None,
        };
        self.g.cone(&[claim]).into_iter().filter_map(site).collect()
    }
}
