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
use crate::term::{FALSE, Graph, Kind, TRUE, Term};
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
    let summands = g.summands(difference).1;
    let is_free = |at: &usize| {
        let (term, later) = (summands[*at].0, Vec::from_iter(summands[at + 1..].iter().map(|it| it.0)));
        summands[*at].1.abs().is_one()
            && (later.is_empty() || (g.symbol(term).is_some() && !g.cone(&later).contains(&term)))
    };
    let (newest, by) = summands[(0..summands.len()).rev().find(is_free)?].clone();
    Some((newest, if by.is_one() { g.sub(newest, difference) } else { g.add(newest, difference) }))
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
            let (constant, summands) = g.summands(value);
            let parts = summands.into_iter().map(|(it, by)| g.mul(g.constant(by), *new.get(&it).unwrap_or(&it)));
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
    let (cone, asserted) = (g.cone(&[formula]), assertions(g, formula));
    let (mut knowledge, mut kept) = Knowledge::from_assertions(g, &cone, &asserted);
    if knowledge.is_contradictory {
        return FALSE;
    }
    kept.append(&mut knowledge.implied);
    kept.extend(asserted.iter().copied().filter(|&assertion| empty_overlap(g, assertion).is_some()));
    let zeros = asserted.iter().filter_map(|&assertion| empty_overlap(g, assertion)).collect();
    let (mut root, mut rewriter) = ([formula], Rewriter { g, knowledge, zeros });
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
