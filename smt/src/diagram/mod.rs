//! Solving with decision diagrams. What a diagram takes for a variable is made more exact as its models show the need,
//! by congruences and by lemmas, but never by a definition.

mod bdd;
mod formula;
mod order;

pub use formula::{Formula, MAX_DIAGRAM};

use crate::budget::Budget;
use crate::cost::is_opaque;
use crate::lemmas::{Function, broken, congruence, lemmas};
use crate::query::{Model, Query, Solution};
use crate::simplify::simplify;
use crate::term::{FALSE, Graph, Tape, Term};
use formula::Assignment;

const MAX_ROUNDS: usize = 16;
/// Each fact makes the diagram larger, so only the simplest of those that a model breaks are added.
const FACTS_PER_ROUND: usize = 2;

/// How much of `most` a diagram of the formula is worth. Its size is exponential in the number of words that meet, and
/// those of memory are many and meet in many ways.
pub fn allowance(g: &Graph, formula: Term, most: u64) -> u64 {
    let mut words = g.cone(&[formula]);
    words.retain(|&term| g.symbol(term).is_some() && g.width(term) > 1);
    match (words.iter().any(|&term| !g.node(term).args.is_empty()), words.len()) {
        (false, 0..=6) => most,
        (false, 7..=12) | (true, 0..=3) => most / 4,
        (true, 4..=6) => most / 8,
        _ => 0,
    }
}

/// For the applications of one function that have different values.
fn congruences(g: &Graph, values: &Assignment) -> Vec<Term> {
    let applied: Vec<_> = values.keys().filter_map(|&term| Some((term, Function::of(g, term)?))).collect();
    let mut found = Vec::new();
    for (index, (term, function)) in applied.iter().enumerate() {
        let clashing = applied[..index].iter().filter(|(older, its)| its == function && values[older] != values[term]);
        found.extend(clashing.map(|(older, _)| congruence(g, *term, *older)));
    }
    found
}

/// `real` turns the values of a diagram's variables into a model of the formula, if they are one.
fn refine(g: &Graph, original: Term, budget: &mut Budget, real: impl Fn(&Assignment) -> Option<Model>) -> Solution {
    let (mut formula, mut known) = (original, None);
    for _ in 0..MAX_ROUNDS {
        if budget.is_used_up() {
            break;
        }
        let values = match Formula::decide(g, formula, budget) {
            Solution::Unsat => return Solution::Unsat,
            Solution::Unknown => break,
            Solution::Sat(values) => values,
        };
        if let Some(model) = real(&values) {
            return Solution::Sat(model);
        }
        let claimed = |term: Term| values.get(&term).cloned();
        let mut facts = broken(g, &congruences(g, &values), claimed, budget);
        if facts.is_empty() {
            let is_first = known.is_none();
            let known: &Vec<Term> = known.get_or_insert_with(|| lemmas(g, &g.cone(&[original])));
            // A lemma often applies just as it stands.
            if is_first && !known.is_empty() && simplify(g, g.all(known.iter().copied().chain([original]))) == FALSE {
                return Solution::Unsat;
            }
            facts = broken(g, known, claimed, budget);
        }
        facts.sort_by_cached_key(|&fact| {
            let cone = g.cone(&[fact]);
            (cone.iter().filter(|&&term| is_opaque(g, &g.node(term)) && claimed(term).is_none()).count(), cone.len())
        });
        let stricter = simplify(g, g.all(facts.into_iter().take(FACTS_PER_ROUND).chain([formula])));
        if stricter == FALSE {
            return Solution::Unsat;
        } else if stricter == formula {
            break;
        }
        formula = stricter;
    }
    Solution::Unknown
}

pub fn refutes(g: &Graph, formula: Term, budget: &mut Budget) -> bool {
    refine(g, formula, budget, |_| None).is_unsat()
}

pub fn solve(query: Query, budget: &mut Budget) -> Solution {
    let formula = query.formula;
    refine(query.g, formula, budget, |values| {
        let tape = Tape::new(query.g, &[formula]);
        let claimed = |position: usize| values.get(&tape.terms()[position]).cloned();
        let (model, real) = query.realize(&tape, claimed);
        (real[tape.position(formula)].is_one() && query.broken_axioms(&model).is_empty()).then_some(model)
    })
}
