//! Making a counterexample small.

use super::metered::{Trial, solving};
use super::replay::Witness;
use super::search::Search;
use crate::solver::{Query, Solution, Solver};
use crate::term::{Input, Part, Symbol, Term};
use crate::world::{MILLISECOND, Model, Work};
use gepard_ir::ApInt;

/// What it may cost to make a counterexample smaller.
const SHRINKING: Work = 120 * MILLISECOND;
const MAX_SHRINKING_TRIALS: Work = 5000;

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
