//! Work follows the budget, and answers follow nothing else.

use super::variable;
use crate::budget::UNITS_PER_MILLISECOND;
use crate::clauses::{Clauses, MAX_GATES};
use crate::term::{FloatOp, Format, Graph, Kind, Marks, Rounding, Term};
use crate::{Axioms, Budget, Query, Solution, solve, solve_for_all};
use gepard_apint::ApInt;

fn ask<T>(g: &Graph, formula: Term, method: impl FnOnce(Query) -> T) -> T {
    method(Query { g, formula, axioms: &Axioms::none(), defaults: &|_, width, _| ApInt::zero(width) })
}

/// That the order of two shifts or divisions matters, which it does not.
fn swapped(g: &Graph, kind: &Kind, width: u32) -> Term {
    let [x, y, z] = [0, 1, 2].map(|index| variable(g, index, width));
    let twice = |first: Term, second: Term| g.build(kind, width, &[g.build(kind, width, &[x, first]), second]);
    g.all([g.ne(twice(y, z), twice(z, y)), g.not(g.is_zero(y)), g.not(g.is_zero(z))])
}

/// That one of several numbers does not equal itself divided by one.
fn divided_by_one(g: &Graph, format: Format, count: u32) -> Term {
    let differs = |index: u32| {
        let [x, one] = [2 * index, 2 * index + 1].map(|index| variable(g, index, format.bits()));
        let [below, above] = [-1, 1].map(|by| g.constant(format.encode(1.0).add(&ApInt::from_i128(format.bits(), by))));
        let quotient = g.float(FloatOp::Div(Rounding::Up), format, format.bits(), &[x, one]);
        g.all([g.ult(below, one), g.ult(one, above), g.not(g.is_nan(format, x)), g.ne(quotient, x)])
    };
    g.any((0..count).map(differs))
}

fn large_formulas(g: &Graph) -> [Term; 3] {
    [swapped(g, &Kind::Shl, 12_800), swapped(g, &Kind::UDiv, 12_800), divided_by_one(g, Format::Double, 64)]
}

#[test]
fn a_large_formula_overdraws_its_budget_by_little() {
    for limit in [20, 100].map(|milliseconds| milliseconds * UNITS_PER_MILLISECOND) {
        let g = Graph::new();
        for formula in large_formulas(&g) {
            let (mut budget, size) = (Budget::new(limit), g.size());
            let solution = ask(&g, formula, |query| solve(query, &mut budget, &mut drop));
            assert!(!matches!(solution, Solution::Sat(_)));
            assert!(budget.spent() <= limit + limit / 4, "{} of {limit}", budget.spent());
            assert!((g.size() - size) as u64 <= limit / 4);
        }
    }
}

#[test]
fn z3_is_not_given_circuits_that_would_not_fit() {
    let g = Graph::new();
    for formula in large_formulas(&g) {
        let mut budget = Budget::new(10_000 * UNITS_PER_MILLISECOND);
        assert!(matches!(
            ask(&g, formula, |query| solve_for_all(query, Marks::empty(), &mut budget)),
            Solution::Unknown
        ));
        assert_eq!(budget.spent(), 0);
    }
}

#[test]
fn circuits_are_built_as_far_as_budget_and_memory_go() {
    let g = Graph::new();
    let [x, y] = [0, 1].map(|index| variable(&g, index, 2048));
    let product = g.mul(x, y);
    for (limit, most_gates) in [(1000, 2000), (u64::MAX, MAX_GATES)] {
        let mut clauses = Clauses::new(&g, &[g.is_zero(product)]);
        assert!(clauses.define(product, &mut Budget::new(limit)).is_none());
        assert!(clauses.size() <= most_gates);
    }
}

#[test]
fn a_query_costs_the_same_whatever_came_before() {
    let cost = |format: Format| {
        let (g, mut budget, mut last) = (Graph::new(), Budget::new(1000 * UNITS_PER_MILLISECOND), None);
        let formula = divided_by_one(&g, format, 1);
        assert!(ask(&g, formula, |query| solve(query, &mut budget, &mut |family| last = Some(family))).is_unsat());
        assert_eq!(last, Some(crate::Family::Z3));
        budget.spent()
    };
    let first = cost(Format::Half);
    cost(Format::BFloat);
    assert_eq!(cost(Format::Half), first);
}
