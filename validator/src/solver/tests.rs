//! Diagrams against evaluation, and then each lemma against diagrams, which are exact at small widths.

use super::branch::{Brancher, conditioned};
use super::circuit::{Circuit, Decided};
use super::clauses::Clauses;
use super::engine::{Answer, Engine, Method};
use super::ffi::Api;
use super::lemmas::{cheaper, lemmas_about};
use super::translate::{Translator, is_costly};
use super::{Solution, diagram, stages::by_cases};
use crate::term::{FALSE, FloatOp, Graph, Input, Kind, Lanes, Node, Part, Rounding, Site, Symbol, Tape, Term};
use gepard_ir::{ApInt, FloatKind};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::rc::Rc;

const DIVISIONS: [[Kind; 2]; 2] = [[Kind::UDiv, Kind::URem], [Kind::SDiv, Kind::SRem]];

fn variable(g: &Graph, index: u32, width: u32) -> Term {
    g.apply(Symbol::Input(Input::Argument { index, lane: 0, part: Part::Bits }), width, &[])
}

/// The value of each root, with the variables taking the values by their index.
fn evaluate(tape: &Tape, roots: &[Term], values: &[ApInt]) -> Vec<ApInt> {
    let all = tape.evaluate(|_, symbol, _, _| match symbol {
        Symbol::Input(Input::Argument { index, .. }) => values[index as usize].clone(),
        _ => unreachable!("the tests have only arguments"),
    });
    roots.iter().map(|&root| all[tape.position(root)].clone()).collect()
}

struct Dice(Site);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.then(0);
        (self.0.0 >> 8) as usize % limit
    }

    /// Mostly small, or next to a power of two.
    fn number(&mut self, width: u32) -> ApInt {
        let base = match self.below(4) {
            0 => ApInt::one_bit(width, self.below(width as usize) as u32),
            1 => ApInt::new(width, self.below(usize::MAX) as u128),
            _ => ApInt::new(width, self.below(13) as u128),
        };
        let near = base.sub(&ApInt::new(width, u128::from(self.below(4) == 0)));
        if self.below(3) == 0 { near.neg() } else { near }
    }

    /// Terms of one width over two variables, each made of earlier ones.
    fn terms(&mut self, g: &Graph, width: u32, count: usize) -> Vec<Term> {
        use Kind::*;
        let mut terms = vec![variable(g, 0, width), variable(g, 1, width)];
        for _ in 0..count {
            let [a, b, c] = [(); 3].map(|()| terms[self.below(terms.len())]);
            let b = if self.below(3) == 0 { g.constant(self.number(width)) } else { b };
            let (low, signed) = (self.below(width as usize) as u32, self.below(2) == 0);
            let kinds = [And, Xor, Add, Mul, UDiv, URem, SDiv, SRem, Shl, LShr, AShr];
            terms.push(match self.below(16) {
                11 => g.not(a),
                12 => g.extend(signed, g.extract(a, low, width - low), width),
                13 => g.ite(if signed { g.slt(a, b) } else { g.ult(a, b) }, c, b),
                14 => g.ite(g.eq(a, b), c, g.neg(a)),
                15 => g.zext(g.mul_overflows(signed, a, b), width),
                kind => g.build(&kinds[kind], width, &[a, b]),
            });
        }
        terms
    }
}

fn is_valid(g: &Graph, claim: Term) -> bool {
    matches!(Circuit::decide(g, g.not(claim), &mut 100_000_000), Decided::Unsat)
}

/// For each shape of operations that has lemmas, those lemmas.
fn every_lemma(g: &Graph, width: u32) -> Vec<Term> {
    let [x, y, z] = [0, 1, 2].map(|index| variable(g, index, width));
    let factors = [x, g.sub(x, z), g.not(x), g.ite(g.sign(z), x, z), g.shift(Kind::Shl, x, z)];
    let mut shapes: Vec<Vec<Term>> = factors.map(|factor| vec![g.mul(factor, y)]).into();
    for (signed, [quotient, remainder]) in [false, true].into_iter().zip(DIVISIONS) {
        let divide = |a: Term, b: Term| g.divide(quotient.clone(), a, b);
        let (product, overflows, rest) = (g.mul(x, y), g.mul_overflows(signed, x, y), g.divide(remainder, x, y));
        shapes.extend([
            vec![divide(product, y), divide(g.ones(width), y), overflows],
            vec![divide(product, z), divide(y, z), divide(z, y)],
            vec![divide(product, g.mul(z, y)), divide(x, z)],
            vec![divide(divide(x, y), z), divide(x, y)],
            vec![divide(z, y), rest],
            vec![overflows, g.mul_overflows(signed, g.neg(x), y), g.mul_overflows(signed, x, g.neg(y))],
            vec![rest, divide(g.neg(x), y), divide(x, g.neg(y))],
            vec![overflows, g.mul_overflows(signed, z, y), g.mul_overflows(signed, g.neg(x), g.neg(y))],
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
        let (g, mut dice) = (Graph::new(), Dice(Site(width.into())));
        let lemmas = every_lemma(&g, width);
        let tape = Tape::new(&g, &lemmas);
        for _ in 0..150 {
            let values = [(); 3].map(|()| dice.number(width));
            assert!(evaluate(&tape, &lemmas, &values).iter().all(ApInt::is_one), "{values:?}");
        }
    }
}

#[test]
fn z3_proves_the_lemmas_about_floats() {
    let (g, engine) = (Graph::new(), Engine::new(Rc::new(Api::load().unwrap())));
    let [x, y] = [0, 1].map(|index| variable(&g, index, 15));
    let signed = |index: u32, magnitude: Term| g.concat(&[variable(&g, index, 1), magnitude]);
    let op = FloatOp::Mul(Rounding::NearestEven);
    let results = [2, 4].map(|first| g.float(op, FloatKind::BFloat, 16, &[signed(first, x), signed(first + 1, y)]));
    let lemmas = lemmas_about(&g, &results);
    assert!(lemmas.len() >= 3);
    let broken = Translator::new(&engine.z3, &g, false).term(g.not(g.all(lemmas)));
    assert!(matches!(engine.check(Method::BitBlast, &[broken], 100_000_000).0, Answer::Unsat));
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
        let term = *Dice(Site(seed)).terms(&g, width, 6).last().unwrap();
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
        let (g, mut dice) = (Graph::new(), Dice(Site(seed)));
        let (terms, point) = (dice.terms(&g, width, 5), [(); 2].map(|()| dice.number(width)));
        let values = evaluate(&Tape::new(&g, &terms), &terms, &point);
        let mut facts: Vec<Term> = terms.iter().zip(values).skip(2).map(|(&term, value)| g.eq(term, g.constant(value))).collect();
        facts.push(g.ule(terms[1], g.constant(point[1].clone())));
        let formula = g.all(facts);
        prop_assert!(!diagram::refutes(&g, formula, &mut 10_000));
        prop_assert!(!by_cases(&g, &mut vec![formula], &mut 30_000, Some(&mut |_, _| false)));
    }
}

/// Conditions that all hold at the point, on terms that are mostly sums, slices and extensions at several widths.
fn conditions_at(g: &Graph, dice: &mut Dice, point: &[ApInt]) -> Vec<Term> {
    let width = point[0].width();
    let offset =
        |index: u32| g.apply(Symbol::Input(Input::Argument { index, lane: 0, part: Part::Offset }), width, &[]);
    let mut terms = if dice.below(3) == 0 { dice.terms(g, width, 2) } else { vec![offset(0), offset(1)] };
    let mut conditions = Vec::new();
    for _ in 0..4 + dice.below(10) {
        let [a, b] = [(); 2].map(|()| terms[dice.below(terms.len())]);
        let (signed, number) = (dice.below(2) == 0, g.constant(dice.number(g.width(a))));
        let (b, own) = (if dice.below(3) == 0 { number } else { g.extend(signed, b, g.width(a)) }, g.width(a) as usize);
        let (low, narrow) = (dice.below(own) as u32, 1 + dice.below(own) as u32);
        let term = match dice.below(14) {
            0..=2 => g.add(a, b),
            3 => g.sub(a, b),
            4 => g.mul(number, a),
            5 => g.and(a, b),
            6 => g.or(a, b),
            7 => g.xor(a, b),
            8 => g.extract(a, 0, narrow),
            9 => g.extract(a, low, narrow.min(g.width(a) - low)),
            10 | 11 => g.extend(signed, a, (g.width(a) + narrow).min(70)),
            12 => g.ite(conditions.last().copied().unwrap_or(g.sign(a)), a, b),
            _ => g.divide(DIVISIONS[0][usize::from(signed)].clone(), a, number),
        };
        terms.push(term);
        let value = g.constant(evaluate(&Tape::new(g, &[term]), &[term], point).remove(0));
        let near = g.add(value, g.int(g.width(term), dice.below(4) as u64));
        let other = [near, g.constant(dice.number(g.width(term))), g.extend(signed, b, g.width(term))][dice.below(3)];
        conditions.push([g.ult(term, other), g.slt(term, other), g.eq(term, other), g.sign(term)][dice.below(4)]);
    }
    let values = evaluate(&Tape::new(g, &conditions), &conditions, point);
    let mut held: Vec<Term> = conditions.iter().zip(values).map(|(&it, value)| g.eq(it, g.constant(value))).collect();
    // Some only hold as a part of a disjunction, and so need a search.
    for at in 1..held.len() {
        held[at] = if dice.below(4) == 0 { g.or(held[at], g.not(conditions[dice.below(at)])) } else { held[at] };
    }
    held.retain(|_| dice.below(4) > 0);
    held
}

fn any_width() -> impl Strategy<Value = u32> {
    prop_oneof![2..=9_u32, 10..=63_u32, Just(32), Just(64)]
}

/// The disjunction of all cases that a formula is split into.
fn all_cases(g: &Graph, formula: Term) -> Term {
    let mut leaves = Vec::new();
    let mut collect = |leaf: Term, _: &mut u64| {
        leaves.push(leaf);
        Solution::Unsat
    };
    let open = Brancher::new(g, &mut 100_000, &mut collect).open_cases(formula);
    g.any(open.expect("nothing finds a solution").into_iter().chain(leaves))
}

fn exactly(g: &Graph, formula: Term, with_integers: bool) -> (Clauses<'_>, Option<bool>) {
    let mut clauses = Clauses::new(g, &[formula]);
    clauses.build(formula);
    g.cone(&[formula]).into_iter().filter(|&term| is_costly(g, &g.node(term))).for_each(|term| clauses.define(term));
    let answer = clauses.check(with_integers, &mut 300_000);
    (clauses, answer)
}

fn cases() -> u32 {
    std::env::var("GEPARD_CASES").map_or(400, |text| text.parse().unwrap())
}

proptest! {
    #![proptest_config(Config { cases: cases(), rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn word_level_cases_keep_the_solutions_and_add_none(seed: u64, width in any_width()) {
        let (g, mut dice) = (Graph::new(), Dice(Site(seed)));
        let point = [(); 2].map(|()| dice.number(width));
        let formula = g.all(conditions_at(&g, &mut dice, &point));
        let roots = [formula, conditioned(&g, formula, true, &mut 100_000), all_cases(&g, formula)];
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
        let (g, mut dice) = (Graph::new(), Dice(Site(seed)));
        let point = [(); 2].map(|()| dice.number(width));
        let mut clauses = Clauses::new(&g, &conditions_at(&g, &mut dice, &point));
        prop_assert_ne!(clauses.check(true, &mut 100_000), Some(false));
        // Pinning the point leaves no other solution to hide a lost one.
        for (index, part) in (0..2).flat_map(|index| [(index, Part::Bits), (index, Part::Offset)]) {
            let input = g.apply(Symbol::Input(Input::Argument { index, lane: 0, part }), width, &[]);
            clauses.assert(g.eq(input, g.constant(point[index as usize].clone())));
        }
        prop_assert_ne!(clauses.check(true, &mut 100_000), Some(false));
    }

    #[test]
    fn circuits_compute_what_their_terms_do(seed: u64, width in prop_oneof![20 => 1..=9_u32, 1 => 10..=20_u32]) {
        let (g, mut dice) = (Graph::new(), Dice(Site(seed)));
        let (term, point) = (*dice.terms(&g, width, 4).last().unwrap(), [(); 2].map(|()| dice.number(width)));
        let right = g.eq(term, g.constant(evaluate(&Tape::new(&g, &[term]), &[term], &point).remove(0)));
        let here = g.all([0, 1].map(|index| g.eq(variable(&g, index, width), g.constant(point[index as usize].clone()))));
        // Under an `or`, the point is not known before the search.
        let unknown = variable(&g, 2, 1);
        let hidden = [unknown, g.not(unknown)].map(|case| g.implies(case, here));
        let [holds, fails] = [right, g.not(right)].map(|claim| g.all(hidden.into_iter().chain([claim])));
        prop_assert_ne!(exactly(&g, holds, seed % 2 == 0).1, Some(false));
        prop_assert_ne!(exactly(&g, fails, seed % 2 == 0).1, Some(true));
        prop_assert!(width > 8 || exactly(&g, fails, false).1 == Some(false));
    }

    #[test]
    fn the_sat_solver_agrees_with_enumeration(seed: u64, width in 2..=5_u32) {
        let (g, mut dice) = (Graph::new(), Dice(Site(seed)));
        let points = [(); 2].map(|()| [(); 2].map(|()| dice.number(width)));
        let parts = points.map(|point| g.all(conditions_at(&g, &mut dice, &point)));
        let formula = g.all(parts);
        // The inputs are few enough to try them all.
        let lanes = Lanes::new(&g, &g.cone(&[formula]));
        prop_assume!(lanes.is_some());
        prop_assert_eq!(exactly(&g, formula, seed % 2 == 0).1, Some(lanes.unwrap().satisfy().is_some()));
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
    let check = |claim: Term| Clauses::new(&g, &[g.all(facts.clone()), g.not(claim)]).check(true, &mut 10_000);
    assert_eq!(check(g.ule(start, offset)), Some(false));
    assert_eq!(check(g.ult(start, offset)), Some(true));
}
