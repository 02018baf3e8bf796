//! Normalizing must keep the value. Each random expression is built twice, normalized and raw, and the two are
//! compared by evaluation and by Z3, which also checks `fold` against a solver that we did not write.

use super::Signedness::{self, Signed, Unsigned};
use super::{FloatOp, Format, Graph, Kind, Rounding, Symbol, Tape, Term, fold};
use crate::{Axioms, Budget, Query, Solution, solve_for_all};
use gepard_apint::ApInt;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

const FORMATS: [Format; 4] = [Format::Half, Format::BFloat, Format::Single, Format::Double];
const MODES: [Rounding; 5] =
    [Rounding::NearestEven, Rounding::NearestAway, Rounding::Up, Rounding::Down, Rounding::TowardZero];

struct Dice(ChaCha8Rng);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn next(&mut self) -> u64 {
        self.0.next_u64()
    }

    fn below(&mut self, limit: u32) -> u32 {
        (self.next() % u64::from(limit)) as u32
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize].clone()
    }

    /// Mostly at or next to a boundary.
    fn number(&mut self, width: u32) -> ApInt {
        let (bit, one) = (ApInt::one_bit(width, self.below(width)), ApInt::new(width, 1));
        let base = match self.below(8) {
            0 | 1 => ApInt::zero(width),
            2 => ApInt::signed_min(width),
            3 | 4 => bit,
            5 => ApInt::new(width, self.below(width + 2).into()),
            _ => (0..3)
                .fold(ApInt::zero(192), |all, _| all.shl_by(64).or(&ApInt::new(192, self.next().into())))
                .zext(width),
        };
        match self.below(6) {
            0 => base.add(&one),
            1 => base.sub(&one),
            2 => base.neg(),
            _ => base,
        }
    }

    /// Mostly of a special class, or near a small integer or half way to the next.
    fn float(&mut self, format: Format) -> ApInt {
        let magnitude = match self.below(8) {
            0 => self.pick(&[format.infinity(), format.nan(), format.infinity().sub(&ApInt::new(format.bits(), 1))]),
            1..4 => format.encode(f64::from(self.below(600)) / self.pick(&[2.0, 3.0, 256.0])),
            _ => self.number(format.bits()),
        };
        if self.below(3) == 0 { magnitude.xor(&ApInt::signed_min(format.bits())) } else { magnitude }
    }

    /// An operation, the width of its result, and those of its operands.
    fn float_operation(&mut self, format: Format) -> (FloatOp, u32, Vec<u32>) {
        let (mode, signedness, bits) = (self.pick(&MODES), self.pick(&Signedness::BOTH), format.bits());
        let (from, integer) = (self.pick(&FORMATS), self.pick(&[1, 8, 17, 32, 64, 128]));
        match self.below(10) {
            0 => (FloatOp::Add(mode), bits, vec![bits; 2]),
            1 => (FloatOp::Mul(mode), bits, vec![bits; 2]),
            2 => (FloatOp::Div(mode), bits, vec![bits; 2]),
            3 => (FloatOp::Rem, bits, vec![bits; 2]),
            4 => (FloatOp::Fma, bits, vec![bits; 3]),
            5 => (FloatOp::Sqrt, bits, vec![bits]),
            6 => (FloatOp::Round(mode), bits, vec![bits]),
            7 => (FloatOp::Convert(from), bits, vec![from.bits()]),
            8 => (FloatOp::FromInt(signedness), bits, vec![integer]),
            _ => (FloatOp::ToInt(signedness), integer, vec![bits]),
        }
    }
}

/// One expression, normalized and raw.
type Twin = [Term; 2];

struct Builder {
    g: Graph,
    dice: Dice,
    /// The width that most subterms have, so that they meet again.
    common: u32,
    built: Vec<Twin>,
}

impl Builder {
    fn new(seed: u64, common: u32) -> Self {
        Self { g: Graph::new(), dice: Dice::new(seed), common, built: Vec::new() }
    }

    fn node(&mut self, kind: Kind, width: u32, args: &[Twin]) -> Twin {
        let [normal, raw] = [0, 1].map(|form| args.iter().map(|arg| arg[form]).collect::<Vec<_>>());
        let twin = [self.g.build(&kind, width, &normal), self.g.raw(kind, width, &raw)];
        assert_eq!(self.g.width(twin[0]), width);
        self.built.push(twin);
        twin
    }

    fn constant(&mut self, width: u32) -> Twin {
        [self.g.constant(self.dice.number(width)); 2]
    }

    /// A variable, a constant or an earlier subterm.
    fn leaf(&mut self, width: u32) -> Twin {
        let earlier: Vec<Twin> = self.built.iter().copied().filter(|twin| self.g.width(twin[1]) == width).collect();
        match self.dice.below(8) {
            0..3 if !earlier.is_empty() => self.dice.pick(&earlier),
            3 | 4 => self.constant(width),
            _ => [self.g.apply(Symbol::plain(self.dice.below(3)), width, &[]); 2],
        }
    }

    fn several<const N: usize>(&mut self, width: u32, depth: u32) -> [Twin; N] {
        [(); N].map(|()| self.expression(width, depth))
    }

    fn expression(&mut self, width: u32, depth: u32) -> Twin {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.dice.below(5) > 0) else { return self.leaf(width) };
        let part = 1 + self.dice.below(width);
        let (kind, args) = match self.dice.below(if width == 1 { 24 } else { 16 }) {
            0 | 1 => (Kind::Not, self.several::<1>(width, depth).to_vec()),
            2..6 => (
                self.dice.pick(&[Kind::And, Kind::Xor, Kind::Add, Kind::Mul]),
                self.several::<2>(width, depth).to_vec(),
            ),
            6 => (self.dice.pick(&[Kind::And, Kind::Xor, Kind::Add]), self.several::<3>(width, depth).to_vec()),
            7 => (
                self.dice.pick(&[Kind::UDiv, Kind::URem, Kind::SDiv, Kind::SRem]),
                self.several::<2>(width, depth).to_vec(),
            ),
            8 => (self.dice.pick(&[Kind::Shl, Kind::LShr, Kind::AShr]), self.several::<2>(width, depth).to_vec()),
            9 => (Kind::Ite, [&self.several::<1>(1, depth)[..], &self.several::<2>(width, depth)].concat()),
            10 => (Kind::Ite, vec![self.expression(1, depth), self.constant(width), self.constant(width)]),
            11 if part < width => {
                (Kind::Concat, vec![self.expression(width - part, depth), self.expression(part, depth)])
            }
            12 if part < width => (Kind::Concat, vec![[self.g.zero(width - part); 2], self.expression(part, depth)]),
            13 if part < width => (Kind::SExt, self.several::<1>(part, depth).to_vec()),
            14 if part < width => {
                let whole = self.expression(width + 1, depth);
                let high = self.node(Kind::Extract(part), width - part, &[whole]);
                (Kind::Concat, vec![high, self.node(Kind::Extract(0), part, &[whole])])
            }
            11..16 => {
                let whole = if width < self.common { self.common } else { width + 1 + self.dice.below(3) };
                let low = self.dice.below(2) * self.dice.below(whole - width + 1);
                (Kind::Extract(low), self.several::<1>(whole, depth).to_vec())
            }
            _ => {
                let signedness = self.dice.pick(&Signedness::BOTH);
                let kind = self.dice.pick(&[Kind::Eq, Kind::Eq, Kind::Ult, Kind::Slt, Kind::MulOverflows(signedness)]);
                (kind, self.several::<2>(self.common, depth).to_vec())
            }
        };
        self.node(kind, width, &args)
    }

    /// The builders that are no node of their own, each against its definition.
    fn derived(&mut self) {
        let (width, [a, b]) = (self.common, self.several(self.common, 2));
        let g = &self.g;
        let not = |term: Term| g.raw(Kind::Not, g.width(term), &[term]);
        self.built.push([g.or(a[0], b[0]), not(g.raw(Kind::And, width, &[not(a[1]), not(b[1])]))]);
        let wide = width + 1;
        for signedness in Signedness::BOTH {
            let extend = |term: Term| match signedness {
                Signed => g.raw(Kind::SExt, wide, &[term]),
                Unsigned => g.raw(Kind::Concat, wide, &[g.zero(1), term]),
            };
            let loses =
                |exact: Term| not(g.raw(Kind::Eq, 1, &[exact, extend(g.raw(Kind::Extract(0), width, &[exact]))]));
            let (left, right) = (extend(a[1]), extend(b[1]));
            self.built.push([g.add_overflows(signedness, a[0], b[0]), loses(g.raw(Kind::Add, wide, &[left, right]))]);
            let difference = g.raw(Kind::Add, wide, &[left, not(right), g.int(wide, 1)]);
            self.built.push([g.sub_overflows(signedness, a[0], b[0]), loses(difference)]);
        }
    }

    /// A few expressions that share subterms.
    fn integers(seed: u64, width: u32) -> Self {
        let mut builder = Self::new(seed, width);
        for width in [width, 1, width, 1] {
            builder.expression(width, 4);
        }
        builder.derived();
        builder
    }

    fn float(&mut self, format: Format, depth: u32) -> Twin {
        let (op, width, widths) = self.dice.float_operation(format);
        if depth == 0 || width != format.bits() {
            return self.leaf(format.bits());
        }
        let arg = |width: u32| if width == format.bits() { self.float(format, depth - 1) } else { self.leaf(width) };
        let args: Vec<Twin> = widths.into_iter().map(arg).collect();
        let result = self.node(Kind::Float(op, format), width, &args);
        let nan = format.nan().or(&self.dice.number(format.bits()));
        self.node(Kind::NanOr(format), width, &[result, [self.g.constant(nan); 2]])
    }

    /// Evaluates every twin on random inputs. Returns the value of each on the last of them.
    fn compare_by_evaluation(&mut self, inputs: u32) -> Vec<ApInt> {
        let (g, tape) = (&self.g, Tape::new(&self.g, self.built.as_flattened()));
        let mut last = Vec::new();
        for _ in 0..inputs {
            let values = tape.evaluate(|_, _, width, _| self.dice.number(width));
            let value = |term: Term| &values[tape.position(term)];
            for &[normal, raw] in &self.built {
                assert_eq!(value(normal), value(raw), "{} became {}", spell(g, raw, 4), spell(g, normal, 4));
                assert!(value(normal).active_bits() <= g.active_bits(normal), "{}", spell(g, normal, 4));
            }
            last = self.built.iter().map(|twin| value(twin[1]).clone()).collect();
        }
        last
    }
}

fn spell(g: &Graph, term: Term, depth: u32) -> String {
    let node = g.node(term);
    let args: Vec<String> = node.args.iter().filter(|_| depth > 0).map(|&arg| spell(g, arg, depth - 1)).collect();
    format!("{:?}:{}({})", node.kind, node.width, args.join(", "))
}

fn solve(g: &Graph, formula: Term, method: impl Fn(Query, &mut Budget) -> Solution) -> Solution {
    let query = Query { g, formula, axioms: &Axioms::none(), defaults: &|_, width, _| ApInt::zero(width) };
    method(query, &mut Budget::new(240_000_000))
}

/// Whether Z3 proves each pair equal. The solver's usual entry would normalize them first, so this takes the other.
fn z3_proves(g: &Graph, twins: &[Twin]) -> bool {
    let equal: Vec<Term> = twins.iter().map(|twin| g.raw(Kind::Eq, 1, twin)).chain([super::TRUE]).collect();
    let differs = g.raw(Kind::Not, 1, &[g.raw(Kind::And, 1, &equal)]);
    matches!(solve(g, differs, |query, budget| solve_for_all(query, super::Marks::empty(), budget)), Solution::Unsat)
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn normalizing_keeps_the_value(seed: u64, width in prop_oneof![1..=8_u32, 1..=130_u32]) {
        Builder::integers(seed, width).compare_by_evaluation(12);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn z3_proves_the_normal_form(seed: u64, width in 1..=4_u32) {
        let builder = Builder::integers(seed, width);
        prop_assert!(z3_proves(&builder.g, &builder.built));
    }

    /// This covers the solver's own simplifications and abstractions, which may lose no solution.
    #[test]
    fn the_solver_finds_values_that_an_input_gives(seed: u64, width in 1..=8_u32) {
        let mut builder = Builder::integers(seed, width);
        let (values, g) = (builder.compare_by_evaluation(1), &builder.g);
        let takes = |(twin, value): (&Twin, ApInt)| g.eq(twin[0], g.constant(value));
        let formula = g.all(builder.built.iter().zip(values).step_by(3).map(takes));
        prop_assert!(matches!(solve(g, formula, |query, budget| crate::solve(query, budget, &mut drop)), Solution::Sat(_)));
    }

    #[test]
    fn normalizing_floats_keeps_the_value(seed: u64, kind in proptest::sample::select(&FORMATS[..])) {
        let mut builder = Builder::new(seed, kind.bits());
        builder.float(kind, 3);
        builder.compare_by_evaluation(20);
    }

    #[test]
    fn z3_agrees_with_folding_floats(seed: u64, kind in proptest::sample::select(&FORMATS[..])) {
        let (g, mut dice, format) = (Graph::new(), Dice::new(seed), kind);
        // Z3 has no such remainder.
        let operations: Vec<_> = (0..40).map(|_| dice.float_operation(format)).filter(|op| op.0 != FloatOp::Rem).collect();
        let twin = |(op, width, widths): (FloatOp, u32, Vec<u32>)| {
            let mut operand = |width: u32| match op {
                FloatOp::FromInt(_) => dice.number(width),
                FloatOp::Convert(from) => dice.float(from),
                _ => dice.float(format),
            };
            let values: Vec<ApInt> = widths.into_iter().map(&mut operand).collect();
            let folded = fold(&Kind::Float(op, kind), width, &values.iter().collect::<Vec<_>>());
            let args: Vec<Term> = values.into_iter().map(|value| g.constant(value)).collect();
            [g.constant(folded), g.raw(Kind::Float(op, kind), width, &args)]
        };
        let twins: Vec<Twin> = operations.into_iter().map(twin).collect();
        if let Some(twins) = twins.chunks(10).find(|twins| !z3_proves(&g, twins)) {
            let wrong = twins.iter().find(|&&twin| !z3_proves(&g, &[twin])).expect("one of them differs");
            panic!("{} is not {}", spell(&g, wrong[1], 1), spell(&g, wrong[0], 0));
        }
    }

    #[test]
    fn the_remainder_is_the_processors(seed: u64) {
        let (mut dice, format) = (Dice::new(seed), Format::Double);
        let (a, b) = (dice.float(format), dice.float(format));
        let folded = fold(&Kind::Float(FloatOp::Rem, format), 64, &[&a, &b]);
        prop_assert_eq!(folded, format.encode(format.decode(&a) % format.decode(&b)));
    }
}

#[test]
fn z3_refutes_a_wrong_rewrite() {
    let g = Graph::new();
    let x = g.apply(Symbol::plain(0), 4, &[]);
    assert!(!z3_proves(&g, &[[x, g.raw(Kind::SDiv, 4, &[g.add(x, x), g.int(4, 2)])]]));
}
