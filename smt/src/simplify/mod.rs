//! Simplifying a case by all that it asserts: the conditions themselves, equations, and the ranges that they imply.

mod cheaper;
mod polynomial;
mod propagate;
mod ranged;

#[cfg(test)]
pub use cheaper::cheaper;
pub use propagate::simplify;

use crate::budget::Budget;
use crate::cost::weight;
use crate::goal::assertions;
use crate::ranges::Knowledge;
use crate::term::{FALSE, Graph, Kind, Linear, Summand, TRUE, Term};
use propagate::propagate;
use ranged::Rewriter;
use rustc_hash::FxHashMap;

const MAX_ROUNDS: usize = 8;
const MAX_ROUNDS_WITH_RANGES: usize = 2;
/// What one look at a term costs.
const TERM_COST: u64 = 2;

/// How much is drawn from the assertions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Using {
    Equations,
    /// The equations, and the ranges that follow, which are dearer.
    Ranges,
}

/// The newest summand of an equation for which the others give a value, and that value.
fn solved(g: &Graph, equation: Term) -> Option<(Term, Term)> {
    let sides = g.args_if(equation, &Kind::Eq)?;
    let difference = g.sub(sides[0], sides[1]);
    let summands = g.linear(difference).terms;
    let is_free = |&at: &usize| {
        let Summand { term, ref coefficient } = summands[at];
        let later: Vec<Term> = summands[at + 1..].iter().map(|it| it.term).collect();
        coefficient.abs().is_one()
            && (later.is_empty() || (g.symbol(term).is_some() && !g.cone(&later).contains(&term)))
    };
    let Summand { term, ref coefficient } = summands[(0..summands.len()).rev().find(is_free)?];
    Some((term, if coefficient.is_one() { g.sub(term, difference) } else { g.add(term, difference) }))
}

/// Puts its value for each term that an equation is solved for, everywhere but in that equation.
fn with_equations(g: &Graph, formula: Term) -> Term {
    let mut values = FxHashMap::default();
    for (term, value) in assertions(g, formula).into_iter().filter_map(|equation| solved(g, equation)) {
        values.entry(term).or_insert(value);
    }
    if values.is_empty() {
        return formula;
    }
    // A value is mostly made of older terms, whose own values are put in first.
    let (mut root, mut new, mut equations) = ([formula], FxHashMap::<Term, Term>::default(), Vec::new());
    g.rewrite(&mut root, &g.cone(&[formula]), |term, node| {
        let rebuilt = if g.node(term) == *node { term } else { g.build(&node.kind, node.width, &node.args) };
        let replacement = values.get(&term).map_or(rebuilt, |&value| {
            let Linear { constant, terms } = g.linear(value);
            let parts =
                terms.into_iter().map(|it| g.mul(g.constant(it.coefficient), *new.get(&it.term).unwrap_or(&it.term)));
            let value = parts.fold(g.constant(constant), |sum, part| g.add(sum, part));
            equations.push(g.eq(rebuilt, value));
            value
        });
        if replacement != term {
            new.insert(term, replacement);
        }
        Some(replacement)
    });
    g.all(equations.into_iter().chain(root))
}

/// The `and` of two terms, if the assertion is that it is zero.
fn empty_overlap(g: &Graph, assertion: Term) -> Option<Term> {
    let sides = g.args_if(assertion, &Kind::Eq)?;
    let side = (0..2).find(|&side| g.is_zero(sides[1 - side]) == TRUE && g.conjuncts(sides[side]).len() == 2)?;
    Some(sides[side])
}

/// Rewrites all terms by their ranges. The assertions that this relies on are also kept as they were.
fn with_ranges(g: &Graph, formula: Term) -> Term {
    let cone = g.cone(&[formula]);
    let asserted = assertions(g, formula);
    let mut knowledge = Knowledge::from_assertions(g, &cone, &asserted);
    if knowledge.is_contradictory {
        return FALSE;
    }
    let mut kept = std::mem::take(&mut knowledge.teachers);
    kept.append(&mut knowledge.implied);
    kept.extend(asserted.iter().copied().filter(|&assertion| empty_overlap(g, assertion).is_some()));
    let zeros = asserted.iter().filter_map(|&assertion| empty_overlap(g, assertion)).collect();
    let mut root = [formula];
    let mut rewriter = Rewriter { g, knowledge, zeros };
    g.rewrite(&mut root, &cone, |term, node| Some(rewriter.rewrite(term, node)));
    g.all(kept.into_iter().chain(root))
}

/// An equivalent formula, simplified by all that it asserts.
pub fn conditioned(g: &Graph, mut formula: Term, using: Using, budget: &mut Budget) -> Term {
    let mut rounds_with_ranges = 0;
    for _ in 0..MAX_ROUNDS {
        if budget.is_used_up() {
            break;
        }
        let before = formula;
        let cost = TERM_COST * weight(g, &g.cone(&[formula]));
        budget.spend(cost);
        formula = propagate(g, with_equations(g, formula));
        if formula == before && using == Using::Ranges && rounds_with_ranges < MAX_ROUNDS_WITH_RANGES {
            budget.spend(3 * cost);
            formula = with_ranges(g, formula);
            rounds_with_ranges += 1;
        }
        if formula == before || g.is_const(formula) {
            break;
        }
    }
    formula
}
