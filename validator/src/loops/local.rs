//! Proving a claim from as little of its surroundings as will do.
//!
//! A query keeps the newest terms of the claim and the facts nearest to them, and makes a variable of all else. If it
//! is satisfiable, a wider one is tried. Variables are numbered in order, so a query that was seen before is one term.

use crate::refine::metered::{Trial, solving};
use crate::semantics::Slot;
use crate::solver::{Axioms, Query, Solution, Solver, simplify};
use crate::term::{Depth, FALSE, Graph, Input, Kind, Symbol, TRUE, Term};
use crate::world::{Extent, Model, Sampler, Work, World};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BinaryHeap;

/// What became of a query.
#[derive(Clone, Copy)]
enum Answer {
    Proved,
    /// A wider query may still prove the claim.
    Satisfiable,
    TooHard,
}

/// How much a query takes in.
#[derive(Clone, Copy)]
struct Width {
    claim_terms: usize,
    facts: usize,
    /// How many variables a fact may add.
    strangers: usize,
    /// How far loads are opened. Otherwise each is known only by its name.
    loads: Option<Depth>,
    /// The share of a check's budget, in hundredths.
    share: u64,
}

impl Width {
    fn loads_of_facts(self) -> Option<Depth> {
        self.loads.min(Some(Depth::Load))
    }
}

const WIDTHS: [Width; 9] = [
    Width { claim_terms: 8, facts: 6, strangers: 0, loads: None, share: 1 },
    Width { claim_terms: 12, facts: 6, strangers: 0, loads: None, share: 1 },
    Width { claim_terms: 18, facts: 6, strangers: 0, loads: None, share: 1 },
    Width { claim_terms: 27, facts: 6, strangers: 0, loads: None, share: 1 },
    Width { claim_terms: 40, facts: 12, strangers: 1, loads: None, share: 1 },
    Width { claim_terms: 100, facts: 16, strangers: 3, loads: Some(Depth::Load), share: 2 },
    Width { claim_terms: 160, facts: 24, strangers: 4, loads: None, share: 2 },
    Width { claim_terms: 800, facts: 40, strangers: 8, loads: Some(Depth::Bytes), share: 3 },
    Width { claim_terms: 4000, facts: 100, strangers: 40, loads: Some(Depth::Bytes), share: 4 },
];
/// How many widths a claim gets, by how much depends on it.
pub const QUICK: usize = 5;
pub const GLANCE: usize = 7;
pub const THOROUGH: usize = WIDTHS.len();
/// Only so many of the latest facts are looked at.
const MAX_SCANNED_FACTS: usize = 400;
/// What it costs to see whether a fact is near.
const SCANNING: Work = 500;
const FACT_TERMS: usize = 48;
const MAX_SPLIT_DEPTH: u32 = 4;
const TESTS: u64 = 12;

pub struct Prover<'p> {
    world: &'p World<'p>,
    slots: &'p [Slot],
    pub solver: &'p mut Solver,
    /// The last claim that was not proved.
    pub unproved: Term,
    /// Some of the facts, which get places of their own in a query so that nearer ones do not crowd them out.
    pub hints: Vec<Term>,
    milliseconds: u64,
    /// `None` where the budget ran out.
    answers: FxHashMap<Term, Answer>,
    /// The facts that have been met, and for each term those among whose newest terms it is.
    indexed: FxHashSet<Term>,
    mentions: FxHashMap<Term, Vec<Term>>,
    /// Likewise for each function, since its application to constants has no term in common with another.
    applications: FxHashMap<Symbol, Vec<Term>>,
    known: Known,
}

/// The facts of the latest goal, most of which the next one has too.
#[derive(Default)]
struct Known {
    facts: Vec<Term>,
    counts: FxHashMap<Term, u32>,
}

impl Known {
    fn change_to(&mut self, facts: &[Term]) {
        let shared = self.facts.iter().zip(facts).take_while(|(old, new)| old == new).count();
        for fact in self.facts.drain(shared..) {
            let count = self.counts.remove(&fact).unwrap_or(1) - 1;
            self.counts.extend((count > 0).then_some((fact, count)));
        }
        facts[shared..].iter().for_each(|&fact| *self.counts.entry(fact).or_default() += 1);
        self.facts.extend(&facts[shared..]);
    }
}

/// The conjuncts of a condition, however they are nested.
pub fn conjuncts(g: &Graph, condition: Term) -> Vec<Term> {
    let mut all = Conjuncts::default();
    all.add(g, condition);
    all.found
}

/// Those of a condition that grows, each found once.
#[derive(Default)]
pub struct Conjuncts {
    pub found: Vec<Term>,
    seen: FxHashSet<Term>,
}

impl Conjuncts {
    pub fn add(&mut self, g: &Graph, condition: Term) {
        let (mut pending, known) = (vec![condition], self.found.len());
        while let Some(term) = pending.pop() {
            match g.args_if(term, &Kind::And) {
                _ if term == TRUE || !self.seen.insert(term) => {}
                Some(parts) => pending.extend(parts),
                None => self.found.push(term),
            }
        }
        self.found[known..].sort_unstable();
    }
}

/// The terms that a query keeps, and those just below them.
#[derive(Default)]
struct Region {
    kept: FxHashSet<Term>,
    seen: FxHashSet<Term>,
    /// That each opened name equals its definition.
    equations: Vec<Term>,
}

impl Region {
    /// How many variables, and how many other terms, a fact would add.
    fn distance(&self, world: &World, fact: Term, loads: Option<Depth>) -> (usize, usize) {
        let g = &world.g;
        let (mut met, mut next, mut strangers) = (vec![fact], 0, 0);
        while next < met.len().min(FACT_TERMS) {
            let term = met[next];
            next += 1;
            if !self.seen.contains(&term) {
                let node = g.node(term);
                let definition = loads.and_then(|depth| world.definition(term, depth));
                let is_variable = matches!(node.kind, Kind::Apply(_)) && node.args.is_empty();
                strangers += usize::from(is_variable && definition.is_none());
                let below = node.args.into_iter().chain(definition);
                met.extend(below.filter(|&arg| !g.is_const(arg) && !met.contains(&arg)).collect::<Vec<_>>());
            }
        }
        (strangers + met.len() - next, next)
    }

    /// Takes in up to `limit` more terms below the roots, the newest first.
    fn grow(&mut self, world: &World, roots: &[Term], mut limit: usize, loads: Option<Depth>) {
        let g = &world.g;
        let mut frontier: BinaryHeap<Term> = roots.iter().copied().filter(|&root| self.seen.insert(root)).collect();
        while let Some(term) = frontier.pop() {
            let node = g.node(term);
            // A term like `-x` may be as old as `x`, and would then come last however near to the roots it is.
            let is_leaf = |&arg: &Term| g.node(arg).args.is_empty();
            let is_linear = matches!(node.kind, Kind::Add | Kind::Mul) && node.args.iter().any(|&arg| g.is_const(arg));
            let is_free = matches!(node.kind, Kind::Not | Kind::Apply(_))
                || node.args.is_empty()
                || (is_linear && node.args.iter().all(is_leaf));
            let definition = loads.filter(|_| limit > 0).and_then(|depth| world.definition(term, depth));
            if is_free || limit > 0 {
                limit -= usize::from(!is_free);
                self.kept.insert(term);
                frontier.extend(node.args.into_iter().chain(definition).filter(|&arg| self.seen.insert(arg)));
                self.equations.extend(definition.map(|_| term));
            }
        }
    }
}

impl<'p> Prover<'p> {
    pub fn new(world: &'p World<'p>, slots: &'p [Slot], solver: &'p mut Solver, milliseconds: u64) -> Self {
        Self {
            world,
            slots,
            solver,
            unproved: TRUE,
            hints: Vec::new(),
            milliseconds,
            answers: FxHashMap::default(),
            indexed: FxHashSet::default(),
            mentions: FxHashMap::default(),
            applications: FxHashMap::default(),
            known: Known::default(),
        }
    }

    pub fn g(&self) -> &'p Graph {
        &self.world.g
    }

    /// Whether the facts, of which the later are the nearer, imply the goal. Tries this many widths.
    pub fn proves(&mut self, goal: Term, facts: &[Term], widths: usize) -> bool {
        if goal == TRUE {
            return true;
        }
        let g = &self.world.g;
        self.known.change_to(facts);
        let mut pending = vec![(goal, Vec::new(), 0)];
        while let Some((goal, given, depth)) = pending.pop() {
            for claim in conjuncts(g, goal) {
                let is_known = |term: Term| self.known.counts.contains_key(&term) || given.contains(&term);
                // An implication is a negated conjunction, whose newest member denies the conclusion.
                let mut premises = g.args_if(claim, &Kind::Not).map(|args| conjuncts(g, args[0])).unwrap_or_default();
                if is_known(claim) || premises.iter().any(|&premise| is_known(g.not(premise))) {
                    continue;
                }
                let conclusion =
                    premises.pop().filter(|_| !premises.is_empty() && depth < MAX_SPLIT_DEPTH).map(|it| g.not(it));
                match conclusion.filter(|&conclusion| g.args_if(conclusion, &Kind::And).is_some()) {
                    Some(conclusion) => pending.push((conclusion, [&given[..], &premises].concat(), depth + 1)),
                    None if self.proves_claim(claim, &given, facts, widths) => {}
                    None => {
                        self.unproved = claim;
                        return false;
                    }
                }
            }
        }
        true
    }

    fn proves_claim(&mut self, claim: Term, given: &[Term], facts: &[Term], widths: usize) -> bool {
        // A wider query is seldom easier, so only one more is tried after one that was too hard.
        let mut patience = if widths == THOROUGH { 2 } else { 1 };
        for &width in &WIDTHS[..widths] {
            match self.proves_within(claim, given, facts, width) {
                Answer::Proved => return true,
                Answer::TooHard if width.loads == Some(Depth::Load) => {}
                Answer::TooHard if patience == 1 => break,
                Answer::TooHard => patience -= 1,
                Answer::Satisfiable => {}
            }
        }
        false
    }

    fn proves_within(&mut self, claim: Term, given: &[Term], facts: &[Term], width: Width) -> Answer {
        let (world, g) = (self.world, &self.world.g);
        // Sets of terms are searched without a look at the graph.
        let scanned = facts.len().min(MAX_SCANNED_FACTS * if self.hints.is_empty() { 1 } else { 4 });
        world.pair.meter.spend(SCANNING * scanned as Work);
        world.pay();
        let mut region = Region::default();
        region.grow(world, &[g.not(claim)], width.claim_terms, width.loads);
        let mut asserted = vec![g.not(claim)];
        let facts: Vec<Term> = facts[facts.len() - scanned..].iter().chain(given).copied().collect();
        // Facts that the first ones bring into reach come second.
        let (hints, fewer) = (self.hints.clone(), Width { facts: width.facts / 2, ..width });
        let lenient = |width: Width| Width { strangers: width.strangers + 1, ..width };
        for (facts, width) in [(&hints, lenient(width)), (&facts, width), (&hints, lenient(fewer)), (&facts, fewer)] {
            for fact in self.nearest(&region, facts, &asserted, width) {
                region.grow(world, &[fact], FACT_TERMS, width.loads_of_facts());
                asserted.push(fact);
            }
        }
        let formula = self.abstraction(&region, asserted);
        if let Some(&known) = self.answers.get(&formula) {
            return known;
        }
        let answer = self.ask(formula, width);
        self.answers.insert(formula, answer);
        answer
    }

    /// The facts about the region that add the least to it.
    fn nearest(&mut self, region: &Region, facts: &[Term], taken: &[Term], width: Width) -> Vec<Term> {
        if facts.is_empty() {
            return Vec::new();
        }
        let (world, g) = (self.world, &self.world.g);
        let function = |term: Term, of_constants: bool| {
            let args = g.node(term).args;
            g.symbol(term).filter(|_| !args.is_empty() && args.iter().all(|&it| g.is_const(it)) == of_constants)
        };
        // The facts of many trips differ in one term.
        let (mut ranked, coarseness) = (Vec::new(), if self.hints.is_empty() { 4 } else { 1 });
        for &fact in facts.iter().filter(|&&fact| self.indexed.insert(fact)) {
            let mut sketch = Region::default();
            sketch.grow(world, &[fact], FACT_TERMS, Some(Depth::Load));
            for term in sketch.seen.into_iter().filter(|&it| !g.is_const(it)) {
                self.mentions.entry(term).or_default().push(fact);
                function(term, false).into_iter().for_each(|it| self.applications.entry(it).or_default().push(fact));
            }
        }
        let alike = region.seen.iter().filter_map(|&it| self.applications.get(&function(it, true)?));
        let touching: FxHashSet<Term> =
            region.seen.iter().filter_map(|it| self.mentions.get(it)).chain(alike).flatten().copied().collect();
        for (age, &fact) in facts.iter().rev().enumerate() {
            if touching.contains(&fact) && !taken.contains(&fact) {
                let (strangers, terms) = region.distance(world, fact, width.loads_of_facts());
                ranked.extend((strangers <= width.strangers).then_some((strangers, terms / coarseness, age, fact)));
            }
        }
        ranked.sort_unstable();
        ranked.into_iter().take(width.facts).map(|(.., fact)| fact).collect()
    }

    fn abstraction(&self, region: &Region, mut asserted: Vec<Term>) -> Term {
        let (world, g) = (self.world, &self.world.g);
        let definitions: Vec<Term> =
            region.equations.iter().filter_map(|&name| world.definition(name, Depth::Bytes)).collect();
        let count = asserted.len();
        asserted.extend(region.equations.iter().chain(&definitions));
        let mut cone: Vec<Term> = region.seen.iter().copied().collect();
        cone.sort_unstable();
        let mut variables = 0;
        g.rewrite(&mut asserted, &cone, |term, node| {
            let has_axioms = matches!(
                g.symbol(term),
                Some(Symbol::Input(Input::GlobalBase(_) | Input::SpareAddress(_) | Input::GlobalIsAbsent(_)))
            );
            let is_variable = matches!(node.kind, Kind::Apply(_)) && node.args.is_empty() && !has_axioms;
            (is_variable || !region.kept.contains(&term)).then(|| {
                variables += 1;
                g.zext(g.apply(Symbol::Input(Input::Hidden(variables)), g.active_bits(term).max(1), &[]), node.width)
            })
        });
        let (names, definitions) = asserted[count..].split_at(definitions.len());
        let equations = names.iter().zip(definitions).map(|(&name, &definition)| g.eq(name, definition));
        let formula = g.all(asserted[..count].iter().copied().chain(equations));
        if self.solver.may_simplify() { simplify(g, formula) } else { formula }
    }

    fn ask(&mut self, formula: Term, width: Width) -> Answer {
        let (world, g) = (self.world, &self.world.g);
        if g.is_const(formula) {
            return if formula == FALSE { Answer::Proved } else { Answer::Satisfiable };
        }
        let (trial, objects) = (Trial::new(world, formula), self.objects_in(formula));
        let names_globals = width.loads.is_some() || objects.iter().any(|object| g.is_const(object.block));
        let fits = objects.iter().map(|object| object.extent.fits(g)).collect();
        let axioms = Axioms::new(fits, || {
            let placed: Vec<&Object> = objects.iter().filter(|object| object.has_address).collect();
            let pairs = placed.iter().enumerate().flat_map(|(index, a)| placed[..index].iter().map(move |b| (a, b)));
            let lasting = pairs.filter(|(a, b)| !(a.is_brief && b.is_brief));
            let apart = lasting
                .inspect(|_| world.pay())
                .map(|(a, b)| g.or(g.eq(a.block, b.block), a.extent.apart(g, b.extent)));
            let unnamed = objects.iter().filter(|object| world.is_coarse && names_globals && !g.is_const(object.block));
            let axioms: Vec<Term> = apart.chain(unnamed.flat_map(|object| world.global_axioms(object.block))).collect();
            world.note_axioms(&axioms);
            axioms
        });
        if (1..=TESTS).any(|seed| trial.is_satisfied(&Model::new(Sampler::new(world.pair, seed)), &axioms)) {
            return Answer::Satisfiable;
        }
        let query = Query { g, formula, axioms: &axioms, sampler: Sampler::new(world.pair, 0) };
        let milliseconds = (self.milliseconds.saturating_mul(width.share) / 100).max(20);
        match solving(world, self.solver, |solver| solver.solve_within(&query, milliseconds)) {
            Solution::Unsat => Answer::Proved,
            Solution::Sat(_) => Answer::Satisfiable,
            Solution::Unknown => Answer::TooHard,
        }
    }

    /// The objects whose place or size the formula mentions.
    fn objects_in(&self, formula: Term) -> Vec<Object> {
        let (world, g) = (self.world, &self.world.g);
        let object = |term: Term| {
            let Symbol::Input(input) = g.symbol(term)? else { return None };
            let (block, extent, is_brief) = match input {
                Input::Base | Input::Size => {
                    let block = g.node(term).args[0];
                    (block, world.anonymous_extent(block), false)
                }
                Input::GlobalBase(number) => {
                    (world.block(number.into()), world.global_extent(world.pair.global_at(number.into())?), false)
                }
                Input::SpareAddress(index) => {
                    let slot = self.slots.get(index.0 as usize)?;
                    (
                        world.block(crate::world::block::FIRST_LOCAL + index.0),
                        slot.extent(world, index.0 as usize),
                        slot.marked[1],
                    )
                }
                _ => return None,
            };
            Some(Object { block, extent, has_address: input != Input::Size, is_brief })
        };
        g.cone(&[formula]).into_iter().filter_map(object).collect()
    }
}

struct Object {
    block: Term,
    extent: Extent,
    has_address: bool,
    /// It has lifetime markers, so another such may lie in its place.
    is_brief: bool,
}
