//! Confirming a counterexample in the interpreter, and making it small.
//!
//! The inputs and the target's choices are concrete, and the source's choices stay open. The counterexample stands
//! only if no value of those matches the target or reaches UB.

use super::metered::{Trial, keeps_axioms, solving};
use super::obligation::with_runs;
use super::search::Search;
use crate::Approximation;
use crate::semantics::Settings;
use crate::solver::{Axioms, Query, Solution, Solver};
use crate::term::{Graph, Input, Part, Symbol, TRUE, Term};
use crate::world::{MILLISECOND, Model, Pair, Work, World};
use gepard_ir::ApInt;

/// The solver's budget for one replay, in nominal milliseconds.
const REPLAY_BUDGET: u64 = 300;
/// What it may cost to make a counterexample smaller.
const SHRINKING: Work = 120 * MILLISECOND;
const MAX_SHRINKING_TRIALS: Work = 5000;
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
        let placed = g.all(obligations.iter().flat_map(|obligation| obligation.placement.iter().copied()));
        solver.budget = REPLAY_BUDGET * crate::solver::UNITS_PER_MILLISECOND;
        let mut possible = |formula: Term| find_choices(solver, &world, formula, &witness.model);
        let refutes =
            matches!(possible(g.and(placed, holds)), Solution::Unsat) && matches!(possible(placed), Solution::Sat(_));
        if !refutes {
            return Replay::Fails;
        }
        runs.doubts().first().map_or(Replay::Refutes, |doubt| Replay::Doubtful(doubt.what))
    });
    solver.budget = kept;
    outcome.unwrap_or(Replay::Fails)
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

/// Witnesses that are easier to read, the best first. Each still has to be replayed.
pub fn simpler_witnesses(solver: &mut Solver, search: &Search, witness: &Witness) -> Vec<Witness> {
    let (g, failure) = (&search.world().g, search.failure());
    let mut models = vec![witness.model.clone()];
    let is_large = |(symbol, _, value): &(Symbol, _, ApInt)| is_extent(*symbol) && value.active_bits() > 16;
    if !search.test_only && witness.model.entries().iter().any(is_large) {
        let extents = g.cone(&[failure]).into_iter().filter(|&term| g.symbol(term).is_some_and(is_extent));
        let formula = g.all(extents.map(|term| g.ule(term, g.int(g.width(term), 128))).chain([failure]));
        let query = Query { g, formula, axioms: search.axioms, sampler: search.sampler(0) };
        if let Solution::Sat(model) = solving(search.world(), solver, |solver| solver.solve_within(&query, 100)) {
            models.insert(0, model);
        }
    }
    let smallest = shrink(search, failure, &models[0]);
    [smallest].into_iter().chain(models).map(|model| Witness { model, probes: witness.probes }).collect()
}

fn is_extent(symbol: Symbol) -> bool {
    use Input::{Argument, CallResult, Size};
    matches!(symbol, Symbol::Input(Size | Argument { part: Part::Offset, .. } | CallResult { part: Part::Offset, .. }))
}

/// Puts plain values in place of others while the formula stays true.
fn shrink(search: &Search, formula: Term, model: &Model) -> Model {
    let (trial, plain) = (Trial::new(search.world(), formula), search.sampler(0));
    let fails = |model: &Model| trial.is_satisfied(model, search.axioms);
    let mut model = model.clone();
    model.fix_all(&trial.tape);
    let sampler = std::mem::replace(&mut model.sampler, plain.clone());
    if !fails(&model) {
        model.sampler = sampler;
    }
    let mut trials = (SHRINKING / trial.cost).min(MAX_SHRINKING_TRIALS);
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
        model.fix_all(&trial.tape);
    }
    model
}
