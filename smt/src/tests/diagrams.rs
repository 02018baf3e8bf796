//! Diagrams against evaluation, and then each lemma against diagrams, which are exact at small widths.

use super::{DIVISIONS, Dice, evaluate, variable};
use crate::Budget;
use crate::diagram::{self, Formula};
use crate::lemmas::lemmas_about;
use crate::simplify::cheaper;
use crate::split::Splitter;
use crate::term::{FALSE, FloatOp, Format, Graph, Kind, Node, Rounding, Signedness, Tape, Term};
use gepard_apint::ApInt;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn is_valid(g: &Graph, claim: Term) -> bool {
    Formula::decide(g, g.not(claim), &mut Budget::new(100_000_000)).is_unsat()
}

/// For each shape of operations that has lemmas, those lemmas.
fn every_lemma(g: &Graph, width: u32) -> Vec<Term> {
    let [x, y, z] = [0, 1, 2].map(|index| variable(g, index, width));
    let factors = [x, g.sub(x, z), g.not(x), g.ite(g.sign(z), x, z), g.shift(Kind::Shl, x, z)];
    let mut shapes: Vec<Vec<Term>> = factors.map(|factor| vec![g.mul(factor, y)]).into();
    for (signedness, [quotient, remainder]) in Signedness::BOTH.into_iter().zip(DIVISIONS) {
        let divide = |a: Term, b: Term| g.divide(quotient.clone(), a, b);
        let (product, overflows, rest) = (g.mul(x, y), g.mul_overflows(signedness, x, y), g.divide(remainder, x, y));
        shapes.extend([
            vec![divide(product, y), divide(g.ones(width), y), overflows],
            vec![divide(product, z), divide(y, z), divide(z, y)],
            vec![divide(product, g.mul(z, y)), divide(x, z)],
            vec![divide(divide(x, y), z), divide(x, y)],
            vec![divide(z, y), rest],
            vec![overflows, g.mul_overflows(signedness, g.neg(x), y), g.mul_overflows(signedness, x, g.neg(y))],
            vec![rest, divide(g.neg(x), y), divide(x, g.neg(y))],
            vec![overflows, g.mul_overflows(signedness, z, y), g.mul_overflows(signedness, g.neg(x), g.neg(y))],
            vec![divide(g.mul(g.int(width, 6), x), g.int(width, 3))],
        ]);
    }
    let mut lemmas: Vec<Term> = shapes.iter().flat_map(|operations| lemmas_about(g, operations)).collect();
    lemmas.sort_unstable();
    lemmas.dedup();
    lemmas
}

#[test]
fn every_lemma_is_proved_at_small_widths() {
    for width in 1..=4 {
        let g = Graph::new();
        let lemmas = every_lemma(&g, width);
        assert!(width == 1 || lemmas.len() > 100, "only {} lemmas", lemmas.len());
        assert!(is_valid(&g, g.all(lemmas)), "at {width} bits");
    }
}

#[test]
fn every_lemma_holds_on_wide_values() {
    for width in [7, 32, 65] {
        let (g, mut dice) = (Graph::new(), Dice::new(&super::bytes(width.into())));
        let lemmas = every_lemma(&g, width);
        let tape = Tape::new(&g, &lemmas);
        for _ in 0..150 {
            let values = [(); 3].map(|()| dice.number(width));
            assert!(evaluate(&tape, &lemmas, &values).iter().all(ApInt::is_one), "{values:?}");
        }
    }
}

#[test]
fn a_cheaper_float_operation_is_equal() {
    let (g, mut dice, format) = (Graph::new(), Dice::new(&super::bytes(1)), Format::Half);
    let [x, y] = [0, 1].map(|index| variable(&g, index, 16));
    let special = [0, 1, 0x200, 0x400, 0x3c00, 0x3e00, 0x4000, 0x7400, 0x7800, 0x7bff, 0x7c00, 0x7c01, 0x7e00];
    let special = special.into_iter().flat_map(|bits| [bits, bits | 0x8000]).map(|bits| ApInt::new(16, bits));
    let values: Vec<ApInt> = special.chain((0..6).map(|_| ApInt::new(16, dice.below(1 << 16) as u128))).collect();
    let modes = [Rounding::NearestEven, Rounding::NearestAway, Rounding::TowardZero, Rounding::Up, Rounding::Down];
    let mut claims = Vec::new();
    for op in modes.into_iter().flat_map(|mode| [FloatOp::Mul(mode), FloatOp::Div(mode)]) {
        for second in values.iter().map(|value| g.constant(value.clone())).chain([y]) {
            let term = g.float(op, format, 16, &[x, second]);
            claims.extend(cheaper(&g, &g.node(term)).map(|other| g.eq(term, other)));
        }
    }
    assert!(claims.len() > 200);
    let tape = Tape::new(&g, &claims);
    for (at, a) in values.iter().enumerate() {
        for b in values.iter().skip(at % 3).step_by(3) {
            assert!(evaluate(&tape, &claims, &[a.clone(), b.clone()]).iter().all(ApInt::is_one), "{a} and {b}");
        }
    }
}

#[test]
fn a_false_lemma_is_not_proved() {
    let g = Graph::new();
    let [x, y] = [0, 1].map(|index| variable(&g, index, 4));
    assert!(!is_valid(&g, g.implies(g.not(g.is_zero(y)), g.eq(g.divide(Kind::UDiv, g.mul(x, y), y), x))));
}

#[test]
fn a_cheaper_division_is_equal() {
    let (g, mut rewritten) = (Graph::new(), 0);
    for (width, kind) in (1..=5).flat_map(|width| DIVISIONS.into_iter().flatten().map(move |kind| (width, kind))) {
        let narrow = [0, 1].map(|index| g.zext(variable(&g, index, (width - 1 - index.min(width - 1)).max(1)), width));
        let by_constant = (0..1 << width).map(|value| [variable(&g, 0, width), g.int(width, value)]);
        let by_power = [variable(&g, 0, width), g.shift(Kind::Shl, g.int(width, 1), variable(&g, 1, width))];
        for args in by_constant.chain([narrow, by_power]) {
            if let Some(term) = cheaper(&g, &Node { kind: kind.clone(), width, args: args[..].into() }) {
                assert!(is_valid(&g, g.eq(term, g.divide(kind.clone(), args[0], args[1]))), "{kind:?} at {width} bits");
                rewritten += 1;
            }
        }
    }
    assert!(rewritten > 50);
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_diagram_has_exactly_the_values_of_its_term(seed: u64, width in 1..=4_u32) {
        let g = Graph::new();
        let term = *Dice::new(&super::bytes(seed)).terms(&g, width, 6).last().unwrap();
        let (tape, variables) = (Tape::new(&g, &[term]), [0, 1].map(|index| variable(&g, index, width)));
        let right = (0..1 << (2 * width)).fold(FALSE, |others, point: u128| {
            let values = [point, point >> width].map(|value| ApInt::new(width, value));
            let here = g.all([0, 1].map(|index| g.eq(variables[index], g.constant(values[index].clone()))));
            g.or(others, g.and(here, g.eq(term, g.constant(evaluate(&tape, &[term], &values).remove(0)))))
        });
        prop_assert!(is_valid(&g, right));
        prop_assert!(!is_valid(&g, g.not(right)));
    }

    #[test]
    fn diagrams_and_cases_lose_no_solution(seed: u64, width in prop_oneof![5..=12_u32, 13..=64_u32]) {
        let (g, mut dice) = (Graph::new(), Dice::new(&super::bytes(seed)));
        let (terms, point) = (dice.terms(&g, width, 5), [(); 2].map(|()| dice.number(width)));
        let values = evaluate(&Tape::new(&g, &terms), &terms, &point);
        let mut facts: Vec<Term> = terms.iter().zip(values).skip(2).map(|(&term, value)| g.eq(term, g.constant(value))).collect();
        facts.push(g.ule(terms[1], g.constant(point[1].clone())));
        let formula = g.all(facts);
        prop_assert!(!diagram::refutes(&g, formula, &mut Budget::new(10_000)));
        let mut splitter = Splitter { g: &g, budget: &mut Budget::new(30_000), fallback: Some(&|_, _| false) };
        prop_assert!(!splitter.refutes(formula));
    }
}
