//! Solving with decision diagrams. What a diagram takes for a variable is made more exact as its models show the need,
//! by congruences and by lemmas, but never by a definition.

mod bdd;
mod formula;

pub use formula::{Formula, MAX_DIAGRAM};

use crate::budget::Budget;
use crate::cost::is_opaque;
use crate::lemmas::{broken, congruence, lemmas};
use crate::query::{Model, Query, Solution};
use crate::simplify::simplify;
use crate::term::{FALSE, Graph, Tape, Term};
use gepard_apint::ApInt;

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

fn congruences(g: &Graph, leaves: &[(Term, ApInt)]) -> Vec<Term> {
    let signature = |term: Term| {
        let node = g.node(term);
        (!node.args.is_empty())
            .then(|| (node.args.iter().map(|&arg| g.width(arg)).collect::<Vec<_>>(), node.kind, node.width))
    };
    let applied: Vec<_> = leaves.iter().filter_map(|(term, value)| Some((*term, value, signature(*term)?))).collect();
    let pairs = applied.iter().enumerate().flat_map(|(index, a)| applied[..index].iter().map(move |b| (a, b)));
    pairs.filter(|(a, b)| a.2 == b.2 && a.1 != b.1).map(|(a, b)| congruence(g, a.0, b.0)).collect()
}

/// `real` turns the values of a diagram's variables into a model of the formula, if they are one.
fn refine(
    g: &Graph,
    original: Term,
    budget: &mut Budget,
    real: impl Fn(&[(Term, ApInt)]) -> Option<Model>,
) -> Solution {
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
        let claimed = |term: Term| values.iter().find(|value| value.0 == term).map(|value| value.1.clone());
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
        let claimed = |position: usize| Some(values.iter().find(|value| value.0 == tape.terms()[position])?.1.clone());
        let (model, real) = query.realize(&tape, claimed);
        (real[tape.position(formula)].is_one() && query.broken_axioms(&model).is_empty()).then_some(model)
    })
}
