//! Confirming a counterexample in the interpreter.
//!
//! The inputs and the target's choices are concrete, and the source's choices stay open. The counterexample stands
//! only if no value of those matches the target or reaches UB.

use super::doubts::Doubt;
use super::metered::{Trial, keeps_axioms, solving};
use super::obligation::{Runs, with_runs};
use super::search::Search;
use crate::Approximation;
use crate::semantics::Settings;
use crate::solver::{Axioms, Query, Solution, Solver};
use crate::term::{Graph, Mentions, TRUE, Tape, Term};
use crate::world::{Model, Pair, World};

/// The solver's budget for one replay, in nominal milliseconds.
const REPLAY_BUDGET: u64 = 300;
const MAX_ROUNDS: usize = 8;

#[derive(Clone, Debug)]
pub struct Witness {
    pub model: Model,
    /// How many copies of each probe the model has.
    pub probes: u64,
}

/// A witness that replayed under these settings.
pub struct Refutation {
    pub witness: Witness,
    pub settings: Settings,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Replay {
    Refutes,
    /// The runs differ, but perhaps only because of this approximation.
    Doubtful(Approximation),
    Fails,
}

pub fn replay(solver: &mut Solver, pair: &Pair, settings: &Settings, witness: &Witness) -> Replay {
    let world = World::concrete(pair, &witness.model);
    let (g, kept) = (&world.g, solver.budget);
    let outcome = with_runs(&world, settings, |runs| {
        let obligations: Vec<_> = (0..witness.probes).map(|copy| runs.obligation(copy)).collect();
        let holds = g.all(obligations.iter().map(|obligation| obligation.holds));
        if holds == TRUE || !keeps_axioms(&world, &witness.model, &runs.axioms(&obligations[0])) {
            return Replay::Fails;
        }
        let doubts = runs.doubts();
        // A solution may let objects grow without needing to, so any other doubt says more.
        let applying = doubts.iter().filter(|doubt| doubt.applies == TRUE);
        if let Some(doubt) = applying.min_by_key(|doubt| doubt.what == Approximation::GrowingObject) {
            return Replay::Doubtful(doubt.what);
        }
        // No choice of the source could settle such an undef, as in where a stored pointer lets a slot escape.
        if g.mentions(holds, Mentions::UNDEF) {
            return Replay::Fails;
        }
        let placed = g.all(obligations.iter().flat_map(|obligation| obligation.placement.iter().copied()));
        solver.budget = REPLAY_BUDGET * crate::solver::UNITS_PER_MILLISECOND;
        let mut possible = |formula: Term| find_choices(solver, &world, formula, &witness.model);
        let refutes =
            matches!(possible(g.and(placed, holds)), Solution::Unsat) && matches!(possible(placed), Solution::Sat(_));
        if !refutes {
            return Replay::Fails;
        }
        let applies = |doubt: &Doubt| !matches!(possible(g.and(placed, doubt.applies)), Solution::Unsat);
        doubts.into_iter().find(applies).map_or(Replay::Refutes, |doubt| Replay::Doubtful(doubt.what))
    });
    solver.budget = kept;
    outcome.unwrap_or(Replay::Fails)
}

/// A call of the source without side effects takes the answers of the target's. A replay of the target ends at its UB,
/// perhaps before that call, so the source's call is given the same answers under its own token.
pub fn share_answers(runs: &Runs, search: &Search, model: &Model) {
    let entries = model.entries();
    for call in runs.source.calls.iter().filter(|call| !call.is_event) {
        let (token, own) = (search.guessed(call.token), call.own_token(runs.world.pair));
        let Some(shared) = model.evaluate(&Tape::new(&runs.world.g, &[token])).pop() else { continue };
        for (symbol, point, value) in entries.iter().filter(|(_, point, _)| point.first() == Some(&shared)) {
            model.set(*symbol, &[&own].into_iter().chain(&point[1..]).collect::<Vec<_>>(), value.clone());
        }
    }
}

/// Replaces all but the source's choices by the model's values.
fn ground(g: &Graph, term: Term, model: &Model) -> Term {
    let mut root = [term];
    g.rewrite(&mut root, &g.cone(&[term]), |term, node| {
        let symbol = g.symbol(term)?;
        if symbol.is_source_choice() {
            return None;
        }
        Some(match node.args.iter().map(|&arg| g.value(arg)).collect::<Option<Vec<_>>>() {
            Some(values) => g.constant(model.fix(symbol, node.width, &values.iter().collect::<Vec<_>>())),
            None => model.as_term(g, symbol, node.width, &node.args),
        })
    });
    root[0]
}

/// Choices of the source that make the formula true on the model's inputs. An input that is read at a place which
/// depends on the choices is free to the solver, so its answer is checked, which fixes that place too.
pub fn find_choices(solver: &mut Solver, world: &World, formula: Term, model: &Model) -> Solution {
    let (g, Trial { tape, cost, .. }) = (&world.g, Trial::new(world, formula));
    let mut choices = Model::new(model.sampler.clone());
    for _ in 0..MAX_ROUNDS {
        world.pair.meter.spend(cost);
        let values = tape.evaluate(|_, symbol, width, args| match symbol.is_source_choice() {
            true => choices.get(symbol, width, args),
            false => model.fix(symbol, width, args),
        });
        if values[tape.position(formula)].is_one() {
            return Solution::Sat(choices);
        }
        let query =
            Query { g, formula: ground(g, formula, model), axioms: &Axioms::none(), sampler: model.sampler.clone() };
        match solving(world, solver, |solver| solver.solve(&query)) {
            Solution::Sat(found) => choices = found,
            other => return other,
        }
    }
    Solution::Unknown
}
