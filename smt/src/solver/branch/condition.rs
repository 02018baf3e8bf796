//! Simplifying a case by all that it asserts: the conditions themselves, equations, and the ranges that they imply.

use super::case::assertions;
use super::knowledge::Knowledge;
use super::respell::Speller;
use crate::solver::simplify::propagate;
use crate::term::{FALSE, Graph, Kind, TRUE, Term};
use rustc_hash::FxHashMap;

const MAX_ROUNDS: usize = 4;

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

/// Respells all terms by their ranges. The assertions that this relies on are also kept as they were.
fn with_ranges(g: &Graph, formula: Term) -> Term {
    let (cone, asserted) = (g.cone(&[formula]), assertions(g, formula));
    let (mut knowledge, mut kept) = Knowledge::from_assertions(g, &cone, &asserted);
    if knowledge.is_contradictory {
        return FALSE;
    }
    kept.append(&mut knowledge.implied);
    kept.extend(asserted.iter().copied().filter(|&assertion| empty_overlap(g, assertion).is_some()));
    let zeros = asserted.iter().filter_map(|&assertion| empty_overlap(g, assertion)).collect();
    let (mut root, mut speller) = ([formula], Speller { g, knowledge, zeros });
    g.rewrite(&mut root, &cone, |term, node| Some(speller.respell(term, node)));
    g.all(kept.into_iter().chain(root))
}

/// An equivalent formula, and the number of terms that it took a look at.
pub fn conditioned(g: &Graph, mut formula: Term, by_ranges: bool) -> (Term, usize) {
    let (mut work, mut ranged) = (0, 0);
    for _ in 0..2 * MAX_ROUNDS {
        let (before, size) = (formula, g.cone(&[formula]).len());
        work += size;
        formula = propagate(g, with_equations(g, formula));
        if formula == before && by_ranges && ranged < 2 {
            (formula, work, ranged) = (with_ranges(g, formula), work + 3 * size, ranged + 1);
        }
        if formula == before || g.is_const(formula) {
            break;
        }
    }
    (formula, work)
}
