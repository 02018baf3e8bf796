//! Cases on words, the simplex and the circuits, on formulas that are built around a known solution.

use super::{Dice, conditions_at, evaluate, variable};
use crate::branch::Brancher;
use crate::clauses::{Clauses, Integers};
use crate::cost::is_costly;
use crate::simplify::{Using, conditioned};
use crate::term::{Enumeration, Graph, Kind, Role, Symbol, Tape, Term};
use crate::z3::refutes_linearly;
use crate::{Budget, Solution};
use gepard_apint::ApInt;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn any_width() -> impl Strategy<Value = u32> {
    prop_oneof![2..=9_u32, 10..=63_u32, Just(32), Just(64)]
}

/// The disjunction of all cases that a formula is split into.
fn all_cases(g: &Graph, formula: Term) -> Term {
    let mut leaves = Vec::new();
    let mut collect = |leaf: Term, _: &mut Budget| {
        leaves.push(leaf);
        Solution::Unsat
    };
    let open = Brancher::new(g, &mut Budget::new(100_000), &mut collect).open_cases(formula);
    g.any(open.expect("nothing finds a solution").into_iter().chain(leaves))
}

/// Whether the formula is satisfiable, with a circuit for every operation.
fn exactly(g: &Graph, formula: Term, integers: Integers) -> Option<bool> {
    let (mut clauses, mut budget) = (Clauses::new(g, &[formula]), Budget::new(10_000_000));
    clauses.build(formula, &mut budget).unwrap();
    for term in g.cone(&[formula]).into_iter().filter(|&term| is_costly(g, &g.node(term))) {
        clauses.define(term, &mut budget).unwrap();
    }
    match clauses.check(integers, &mut Budget::new(300_000)) {
        Solution::Sat(()) => Some(true),
        Solution::Unsat => Some(false),
        Solution::Unknown => None,
    }
}

fn either_way(seed: u64) -> Integers {
    if seed.is_multiple_of(2) { Integers::Heeded } else { Integers::Ignored }
}

fn cases() -> u32 {
    std::env::var("GEPARD_CASES").map_or(400, |text| text.parse().unwrap())
}

proptest! {
    #![proptest_config(Config { cases: cases(), rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn word_level_cases_keep_the_solutions_and_add_none(seed: u64, width in any_width()) {
        let (g, mut dice) = (Graph::new(), Dice::new(&super::bytes(seed)));
        let point = [(); 2].map(|()| dice.number(width));
        let formula = g.all(conditions_at(&g, &mut dice, &point));
        let roots = [formula, conditioned(&g, formula, Using::Ranges, &mut Budget::new(100_000)), all_cases(&g, formula)];
        let tape = Tape::new(&g, &roots);
        for round in 0..60 {
            let near = |value: &ApInt, dice: &mut Dice| value.add(&ApInt::from_i128(width, dice.below(5) as i128 - 2));
            let values = point.clone().map(|value| match round % 3 {
                _ if round == 0 => value,
                0 => dice.number(width),
                _ => near(&value, &mut dice),
            });
            let truths = evaluate(&tape, &roots, &values);
            prop_assert!(truths.iter().all(|truth| *truth == truths[0]), "{truths:?} at {values:?}");
        }
    }

    #[test]
    fn integers_lose_no_solution(seed: u64, width in any_width()) {
        let (g, mut dice) = (Graph::new(), Dice::new(&super::bytes(seed)));
        let point = [(); 2].map(|()| dice.number(width));
        let mut clauses = Clauses::new(&g, &conditions_at(&g, &mut dice, &point));
        prop_assert!(!clauses.check(Integers::Heeded, &mut Budget::new(100_000)).is_unsat());
        // Pinning the point leaves no other solution to hide a lost one.
        for (index, role) in (0..2).flat_map(|index| [(index, Role::Plain), (index, Role::Offset)]) {
            let input = g.apply(Symbol { role, ..Symbol::plain(index) }, width, &[]);
            clauses.assert(g.eq(input, g.constant(point[index as usize].clone())));
        }
        prop_assert!(!clauses.check(Integers::Heeded, &mut Budget::new(100_000)).is_unsat());
    }

    #[test]
    fn z3s_integers_lose_no_solution(seed: u64, width in prop_oneof![any_width(), 65..=140_u32]) {
        let (g, mut dice) = (Graph::new(), Dice::new(&super::bytes(seed)));
        let point = [(); 2].map(|()| dice.number(width));
        let mut formulas = conditions_at(&g, &mut dice, &point);
        // Without the ranges that pinning the point would give, the wraps are Z3's to find.
        let unknown = variable(&g, 2, 1);
        for (index, role) in (0..2).flat_map(|index| [(index, Role::Plain), (index, Role::Offset)]) {
            let here = g.eq(g.apply(Symbol { role, ..Symbol::plain(index) }, width, &[]), g.constant(point[index as usize].clone()));
            formulas.extend([unknown, g.not(unknown)].map(|case| g.implies(case, here)));
        }
        prop_assert!(!refutes_linearly(&g, &formulas, &mut Budget::new(100_000)));
    }

    #[test]
    fn circuits_compute_what_their_terms_do(seed: u64, width in prop_oneof![20 => 1..=9_u32, 1 => 10..=20_u32]) {
        let (g, mut dice) = (Graph::new(), Dice::new(&super::bytes(seed)));
        let (term, point) = (*dice.terms(&g, width, 4).last().unwrap(), [(); 2].map(|()| dice.number(width)));
        let right = g.eq(term, g.constant(evaluate(&Tape::new(&g, &[term]), &[term], &point).remove(0)));
        let here = g.all([0, 1].map(|index| g.eq(variable(&g, index, width), g.constant(point[index as usize].clone()))));
        // Under an `or`, the point is not known before the search.
        let unknown = variable(&g, 2, 1);
        let hidden = [unknown, g.not(unknown)].map(|case| g.implies(case, here));
        let [holds, fails] = [right, g.not(right)].map(|claim| g.all(hidden.into_iter().chain([claim])));
        prop_assert_ne!(exactly(&g, holds, either_way(seed)), Some(false));
        prop_assert_ne!(exactly(&g, fails, either_way(seed)), Some(true));
        prop_assert!(width > 8 || exactly(&g, fails, Integers::Ignored) == Some(false));
    }

    #[test]
    fn the_sat_solver_agrees_with_enumeration(seed: u64, width in 2..=5_u32) {
        let (g, mut dice) = (Graph::new(), Dice::new(&super::bytes(seed)));
        let points = [(); 2].map(|()| [(); 2].map(|()| dice.number(width)));
        let parts = points.map(|point| g.all(conditions_at(&g, &mut dice, &point)));
        let formula = g.all(parts);
        // The inputs are few enough to try them all.
        let enumeration = Enumeration::new(&g, &g.cone(&[formula]));
        prop_assume!(enumeration.is_some());
        prop_assert_eq!(exactly(&g, formula, either_way(seed)), Some(enumeration.unwrap().satisfy().is_some()));
    }
}

#[test]
fn integers_follow_a_chain_of_offsets_that_circuits_cannot() {
    let g = Graph::new();
    let (size, mut offset, mut facts) = (g.zext(variable(&g, 0, 63), 64), variable(&g, 1, 64), Vec::new());
    let start = offset;
    for step in 2..8 {
        let next = g.add(offset, g.mul(g.int(64, 4 * u64::from(step)), g.zext(variable(&g, step, 32), 64)));
        facts.extend([g.ule(offset, size), g.ule(next, size)]);
        offset = next;
    }
    let check = |claim: Term| {
        Clauses::new(&g, &[g.all(facts.clone()), g.not(claim)]).check(Integers::Heeded, &mut Budget::new(10_000))
    };
    assert!(check(g.ule(start, offset)).is_unsat());
    assert!(matches!(check(g.ult(start, offset)), Solution::Sat(())));
}

#[test]
fn z3s_integers_divide_wide_words() {
    let g = Graph::new();
    let x = variable(&g, 0, 128);
    let divided = |term: Term, divisor: u64| g.divide(Kind::UDiv, term, g.int(128, divisor));
    let equals = |divisor: u64| {
        refutes_linearly(&g, &[g.ne(divided(divided(x, 7), 9), divided(x, divisor))], &mut Budget::new(60_000))
    };
    assert!(equals(63) && !equals(62));
}
