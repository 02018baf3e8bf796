//! Confirming a counterexample in the interpreter, and making it small.
//!
//! The inputs and the target's choices are concrete, and the source's choices stay open. The counterexample stands
//! only if no value of those matches the target or reaches UB.

use super::obligation::with_runs;
use super::search::Search;
use crate::machine::Settings;
use crate::solver::{Axioms, Query, Solution, Solver};
use crate::term::{FALSE, Graph, Input, Kind, Part, Symbol, TRUE, Tape, Term};
use crate::world::{Model, Pair, Sampler, World};
use gepard_ir::ApInt;

/// The solver's budget for one replay, in nominal milliseconds.
const REPLAY_BUDGET: u64 = 300;
/// How many terms may be evaluated to make a counterexample smaller.
const SHRINK_EFFORT: usize = 2_000_000;

#[derive(Clone, Debug)]
pub struct Witness {
    pub model: Model,
    /// How many copies of each probe the model has.
    pub probes: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Replay {
    Refutes,
    /// The runs differ, but perhaps only because of this approximation.
    Doubtful(&'static str),
    Fails,
}

pub fn replay(solver: &mut Solver, pair: &Pair, settings: &Settings, witness: &Witness) -> Replay {
    let world = World::concrete(pair, &witness.model, false);
    let g = &world.g;
    let outcome = with_runs(&world, settings, |runs| {
        let obligations: Vec<_> = (0..witness.probes).map(|copy| runs.obligation(copy)).collect();
        let holds = g.all(obligations.iter().map(|obligation| obligation.holds));
        if holds == TRUE || !runs.axioms(&obligations[0]).broken_by(g, &witness.model).is_empty() {
            return Replay::Fails;
        }
        let placed = g.all(obligations.iter().flat_map(|obligation| obligation.placement.iter().copied()));
        let kept = std::mem::replace(&mut solver.budget, REPLAY_BUDGET * crate::solver::UNITS_PER_MILLISECOND);
        let mut possible = |formula: Term| can_hold(solver, g, formula, &witness.model.sampler);
        let refutes = possible(g.and(placed, holds)) == Some(false) && possible(placed) == Some(true);
        solver.budget = kept;
        match runs.doubts().first() {
            _ if !refutes => Replay::Fails,
            Some(doubt) => Replay::Doubtful(doubt.1),
            None => Replay::Refutes,
        }
    });
    outcome.unwrap_or(Replay::Fails)
}

fn can_hold(solver: &mut Solver, g: &Graph, formula: Term, sampler: &Sampler) -> Option<bool> {
    if formula == FALSE {
        return Some(false);
    }
    if Model::new(sampler.clone()).evaluate(&Tape::new(g, &[formula])).last().is_some_and(ApInt::is_one) {
        return Some(true);
    }
    match solver.solve(&Query { g, formula, axioms: &Axioms::none(), sampler: sampler.clone() }) {
        Solution::Sat(_) => Some(true),
        Solution::Unsat => Some(false),
        Solution::Unknown => None,
    }
}

/// Witnesses that are easier to read, the best first. Each still has to be replayed.
pub fn simpler_witnesses(solver: &mut Solver, search: &Search, g: &Graph, witness: &Witness) -> Vec<Witness> {
    let failure = search.failure();
    let mut models = vec![witness.model.clone()];
    let is_large = |(symbol, _, value): &(Symbol, _, ApInt)| is_extent(*symbol) && value.active_bits() > 16;
    if !search.test_only && witness.model.entries().iter().any(is_large) {
        let extents = g
            .cone(&[failure])
            .into_iter()
            .filter(|&term| matches!(g.node(term).kind, Kind::Apply(symbol) if is_extent(symbol)));
        let formula = g.all(extents.map(|term| g.ule(term, g.int(g.width(term), 128))).chain([failure]));
        let query = Query { g, formula, axioms: search.axioms, sampler: search.sampler(0) };
        if let Solution::Sat(model) = solver.solve_within(&query, 100) {
            models.insert(0, model);
        }
    }
    let smallest = shrink(search, g, failure, &models[0]);
    [smallest].into_iter().chain(models).map(|model| Witness { model, probes: witness.probes }).collect()
}

fn is_extent(symbol: Symbol) -> bool {
    use Input::{Argument, CallResult, Size};
    matches!(symbol, Symbol::Input(Size | Argument { part: Part::Offset, .. } | CallResult { part: Part::Offset, .. }))
}

/// Puts plain values in place of others while the formula stays true.
fn shrink(search: &Search, g: &Graph, formula: Term, model: &Model) -> Model {
    let (tape, plain) = (Tape::new(g, &[formula]), search.sampler(0));
    let fails = |model: &Model| {
        model.evaluate(&tape).last().is_some_and(ApInt::is_one) && search.axioms.broken_by(g, model).is_empty()
    };
    let mut model = model.clone();
    model.fix_all(&tape);
    let sampler = std::mem::replace(&mut model.sampler, plain.clone());
    if !fails(&model) {
        model.sampler = sampler;
    }
    let mut trials = SHRINK_EFFORT / tape.terms().len().max(200);
    for _ in 0..2 {
        for (symbol, point, old) in model.entries() {
            let (point, width): (Vec<&ApInt>, _) = (point.iter().collect(), old.width());
            let mut options = vec![plain.sample(symbol, width, &point)];
            if !matches!(symbol, Symbol::Input(Input::Base | Input::GlobalBase(_))) {
                options.extend([0, 1, 2, -1, 3, 4, 8, 16].map(|small| ApInt::from_i128(width, small)));
                options.extend([ApInt::signed_min(width), ApInt::signed_max(width)]);
                options.extend(
                    [8, 16, 32].into_iter().filter(|&bits| bits < width).map(|bits| old.zext(bits).zext(width)),
                );
            }
            let works = |option: &ApInt| {
                trials = trials.saturating_sub(1);
                model.set(symbol, &point, option.clone());
                trials > 0 && fails(&model)
            };
            let better = options.into_iter().take_while(|option| *option != old).find(works);
            model.set(symbol, &point, better.unwrap_or(old));
        }
        model.fix_all(&tape);
    }
    model
}
