//! Facts about products and quotients that hold at every width. With them, a solver that takes those operations for
//! mere variables proves most folds of them, which bit-blasting cannot beyond a dozen bits.
//!
//! Every lemma is true for all values, division by zero included, so adding one changes no answer. The tests check
//! each for every value of small types.

use crate::budget::Budget;
use crate::cost::{is_opaque, weight};
use crate::term::Signedness::{self, Signed, Unsigned};
use crate::term::{FloatOp, Graph, Kind, Node, TRUE, Tape, Term};
use gepard_apint::ApInt;

/// With more operations than this, only the oldest get lemmas.
const MAX_OPERATIONS: usize = 12;
/// What building and evaluating one term costs.
const TERM_COST: u64 = 2;

/// A quotient and a remainder, of which at least one is in the formula.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Division {
    signedness: Signedness,
    dividend: Term,
    divisor: Term,
}

impl Division {
    fn of(node: &Node) -> Option<Self> {
        let signedness = match node.kind {
            Kind::UDiv | Kind::URem => Unsigned,
            Kind::SDiv | Kind::SRem => Signed,
            _ => return None,
        };
        Some(Self { signedness, dividend: node.args[0], divisor: node.args[1] })
    }

    /// Whether it reads its operands as an operation on this one does.
    fn is_like(self, g: &Graph, signedness: Signedness, operand: Term) -> bool {
        self.signedness == signedness && g.width(self.divisor) == g.width(operand)
    }

    fn quotient(self, g: &Graph) -> Term {
        g.divide(if self.signedness.is_signed() { Kind::SDiv } else { Kind::UDiv }, self.dividend, self.divisor)
    }

    fn remainder(self, g: &Graph) -> Term {
        g.divide(if self.signedness.is_signed() { Kind::SRem } else { Kind::URem }, self.dividend, self.divisor)
    }

    fn is_exact(self, g: &Graph) -> Term {
        g.is_zero(self.remainder(g))
    }

    /// Whether the quotient is the true one: the divisor is not zero, and nothing overflows.
    fn is_defined(self, g: &Graph) -> Term {
        let width = g.width(self.divisor);
        let least = is_least(g, self.dividend);
        let overflows = g.all([g.bool(self.signedness.is_signed()), least, g.eq(self.divisor, g.ones(width))]);
        g.not(g.or(g.is_zero(self.divisor), overflows))
    }

    /// The unsigned division of the magnitudes.
    fn of_magnitudes(self, g: &Graph) -> Self {
        let [dividend, divisor] = [self.dividend, self.divisor].map(|term| negated_if(g, g.sign(term), term));
        Self { signedness: Unsigned, dividend, divisor }
    }
}

fn is_least(g: &Graph, term: Term) -> Term {
    g.eq(term, g.constant(ApInt::signed_min(g.width(term))))
}

fn negated_if(g: &Graph, condition: Term, term: Term) -> Term {
    g.ite(condition, g.neg(term), term)
}

/// The lemmas about the costly operations among `terms`.
pub fn lemmas(g: &Graph, terms: &[Term]) -> Vec<Term> {
    let is_costly = |node: Node| match node.kind {
        Kind::Mul => !g.is_const(node.args[0]) && is_opaque(g, &node),
        Kind::MulOverflows(_) => is_opaque(g, &node),
        _ => Division::of(&node).is_some() && is_opaque(g, &node),
    };
    let costly: Vec<Term> = terms.iter().copied().filter(|&term| is_costly(g.node(term))).collect();
    lemmas_about(g, &costly[..costly.len().min(MAX_OPERATIONS)])
}

/// A test of a product for overflow.
#[derive(Clone, Copy)]
struct Overflow {
    signedness: Signedness,
    a: Term,
    b: Term,
}

pub fn lemmas_about(g: &Graph, operations: &[Term]) -> Vec<Term> {
    let mut divisions = Vec::new();
    let mut overflows = Vec::<Overflow>::new();
    let mut found = Vec::new();
    for &term in operations {
        let node = g.node(term);
        match (&node.kind, &node.args[..]) {
            (Kind::Mul, &[a, b]) => found.extend(product(g, term, a, b)),
            (&Kind::MulOverflows(signedness), &[a, b]) => {
                found.extend(overflow(g, signedness, a, b));
                for other in overflows.iter().filter(|it| it.signedness == signedness && g.width(it.a) == g.width(a)) {
                    found.extend(overflows_alike(g, signedness, [a, b], [other.a, other.b]));
                    found.extend(overflows_alike(g, signedness, [a, b], [other.b, other.a]));
                }
                overflows.push(Overflow { signedness, a, b });
            }
            _ => divisions.extend(Division::of(&node).filter(|division| !divisions.contains(division))),
        }
    }
    for &division in &divisions {
        found.extend(about_division(g, division, &divisions));
        for &Overflow { a, b, .. } in overflows.iter().filter(|it| division.is_like(g, it.signedness, it.a)) {
            found.extend(overflow_by_division(g, division, a, b));
            found.extend(overflow_by_division(g, division, b, a));
        }
    }
    // Smaller facts let a solver take only what it needs.
    found.into_iter().flat_map(|lemma| g.conjuncts(lemma)).filter(|&lemma| lemma != TRUE).collect()
}

/// The lemmas about one division, alone and beside each of the others.
fn about_division(g: &Graph, division: Division, all: &[Division]) -> Vec<Term> {
    let mut found = match division.signedness {
        Unsigned => unsigned(g, division),
        Signed => signed(g, division),
    };
    found.push(g.eq(division.dividend, g.add(g.mul(division.quotient(g), division.divisor), division.remainder(g))));
    let is_alike = |other: &Division| *other != division && division.is_like(g, other.signedness, other.divisor);
    let alike: Vec<Division> = all.iter().copied().filter(is_alike).collect();
    found
        .extend(factors(g, division.dividend).into_iter().flat_map(|factors| of_product(g, division, factors, &alike)));
    found.extend(alike.iter().flat_map(|&other| of_division(g, division, other)));
    found.extend(alike.iter().filter_map(|&other| of_negation(g, division, other)));
    found
}

/// Both orders of the two factors of a product.
fn factors(g: &Graph, term: Term) -> Vec<(Term, Term)> {
    match g.args_if(term, &Kind::Mul).as_deref() {
        Some(&[a, b]) => vec![(a, b), (b, a)],
        _ => Vec::new(),
    }
}

fn product(g: &Graph, term: Term, a: Term, b: Term) -> Vec<Term> {
    let width = g.width(term);
    let about = |(factor, other): (Term, Term)| {
        let values = [g.zero(width), g.int(width, 1), g.ones(width)];
        let special = g.all(values.map(|value| g.implies(g.eq(factor, value), g.eq(term, g.mul(value, other)))));
        let node = g.node(factor);
        let distributed = match node.kind {
            Kind::Add => node.args.iter().fold(g.zero(width), |sum, &part| g.add(sum, g.mul(part, other))),
            Kind::Not => g.sub(g.neg(g.mul(node.args[0], other)), other),
            Kind::Ite => g.ite(node.args[0], g.mul(node.args[1], other), g.mul(node.args[2], other)),
            Kind::Shl => g.shift(Kind::Shl, g.mul(node.args[0], other), node.args[1]),
            _ => term,
        };
        [special, g.eq(term, distributed)]
    };
    [(a, b), (b, a)].into_iter().flat_map(about).collect()
}

fn overflow(g: &Graph, signedness: Signedness, a: Term, b: Term) -> Vec<Term> {
    let width = g.width(a);
    let overflows = g.mul_overflows(signedness, a, b);
    let product = g.mul(a, b);
    let exact = g.all([g.not(overflows), g.not(g.is_zero(a)), g.not(g.is_zero(b))]);
    let about = |(factor, other): (Term, Term)| {
        let values = [g.zero(width), g.int(width, 1), g.ones(width)];
        let special = values
            .map(|value| g.implies(g.eq(factor, value), g.eq(overflows, g.mul_overflows(signedness, other, value))));
        let [part, whole] =
            [factor, product].map(|term| if signedness.is_signed() { negated_if(g, g.sign(term), term) } else { term });
        [g.all(special), g.implies(exact, g.ule(part, whole))]
    };
    let sign =
        g.implies(g.and(exact, g.bool(signedness.is_signed())), g.eq(g.sign(product), g.xor(g.sign(a), g.sign(b))));
    [(a, b), (b, a)].into_iter().flat_map(about).chain([sign]).collect()
}

/// What the overflow of one product says of another's.
fn overflows_alike(g: &Graph, signedness: Signedness, [a, b]: [Term; 2], [c, d]: [Term; 2]) -> Vec<Term> {
    let first = g.mul_overflows(signedness, a, b);
    let second = g.mul_overflows(signedness, c, d);
    if signedness.is_signed() {
        let negates = |x: Term, y: Term| g.and(g.eq(x, g.neg(y)), g.not(is_least(g, x)));
        let one_negated = g.or(g.and(g.eq(a, c), g.eq(b, g.neg(d))), g.and(g.eq(b, d), g.eq(a, g.neg(c))));
        let negated_product = g.and(one_negated, g.not(is_least(g, g.mul(a, b))));
        return [g.and(negates(a, c), negates(b, d)), negated_product]
            .map(|it| g.implies(it, g.eq(first, second)))
            .into();
    }
    vec![
        g.implies(g.all([first, g.ule(a, c), g.ule(b, d)]), second),
        g.implies(g.all([second, g.ule(c, a), g.ule(d, b)]), first),
    ]
}

fn unsigned(g: &Graph, division: Division) -> Vec<Term> {
    let a = division.dividend;
    let b = division.divisor;
    let quotient = division.quotient(g);
    let remainder = division.remainder(g);
    let (width, defined) = (g.width(a), division.is_defined(g));
    let results = |q: Term, r: Term| g.and(g.eq(quotient, q), g.eq(remainder, r));
    let half = g.shift(Kind::LShr, a, g.int(width, 1));
    vec![
        g.ite(defined, g.and(g.ult(remainder, b), g.ule(quotient, a)), results(g.ones(width), a)),
        g.ite(g.ult(a, b), results(g.zero(width), a), g.and(g.not(g.is_zero(quotient)), g.ule(remainder, g.sub(a, b)))),
        g.implies(g.eq_int(b, 1), results(a, g.zero(width))),
        g.implies(g.ult(g.int(width, 1), b), g.ule(quotient, half)),
        g.implies(g.and(g.ule(b, a), g.ult(half, b)), results(g.int(width, 1), g.sub(a, b))),
        g.not(g.mul_overflows(Unsigned, quotient, b)),
    ]
}

fn signed(g: &Graph, division: Division) -> Vec<Term> {
    let magnitudes = division.of_magnitudes(g);
    let negative = g.sign(division.dividend);
    let differ = g.xor(negative, g.sign(division.divisor));
    let mut found = unsigned(g, magnitudes);
    // Nothing else speaks of the product of the magnitudes.
    found.pop();
    let plain = Division { signedness: Unsigned, ..division };
    let agree = g.and(g.eq(division.quotient(g), plain.quotient(g)), g.eq(division.remainder(g), plain.remainder(g)));
    found.extend([
        g.any([negative, g.sign(division.divisor), agree]),
        g.eq(division.quotient(g), negated_if(g, differ, magnitudes.quotient(g))),
        g.eq(division.remainder(g), negated_if(g, negative, magnitudes.remainder(g))),
        g.implies(division.is_defined(g), g.not(g.mul_overflows(Signed, division.quotient(g), division.divisor))),
    ]);
    found
}

/// `kept * cancelled / divisor`, where the product does not overflow.
fn of_product(g: &Graph, division: Division, (kept, cancelled): (Term, Term), others: &[Division]) -> Vec<Term> {
    let exact = g.and(g.not(g.mul_overflows(division.signedness, kept, cancelled)), division.is_defined(g));
    let gives = |quotient: Term| g.and(g.eq(division.quotient(g), quotient), division.is_exact(g));
    let mut found = vec![g.implies(g.and(exact, g.eq(cancelled, division.divisor)), gives(kept))];
    for &other in others {
        let divides = g.all([exact, other.is_defined(g), other.is_exact(g)]);
        let ratio = other.quotient(g);
        if (other.dividend, other.divisor) == (cancelled, division.divisor) {
            let fits = g.not(g.mul_overflows(division.signedness, kept, ratio));
            found.push(g.implies(divides, g.and(gives(g.mul(kept, ratio)), fits)));
        } else if (other.dividend, other.divisor) == (division.divisor, cancelled) {
            let reduced = Division { dividend: kept, divisor: ratio, ..division };
            let same =
                g.and(g.eq(division.quotient(g), reduced.quotient(g)), g.eq(division.is_exact(g), reduced.is_exact(g)));
            found.push(g.implies(divides, g.and(same, reduced.is_defined(g))));
        } else if let Some((rest, _)) =
            factors(g, division.divisor).into_iter().find(|&(_, factor)| factor == cancelled)
            && (other.dividend, other.divisor) == (kept, rest)
        {
            let both = g.and(exact, g.not(g.mul_overflows(division.signedness, rest, cancelled)));
            let same = g.and(g.eq(division.quotient(g), ratio), g.eq(division.is_exact(g), other.is_exact(g)));
            found.push(g.implies(both, g.and(same, other.is_defined(g))));
        }
    }
    found
}

/// A division of what another one gave.
fn of_division(g: &Graph, outer: Division, inner: Division) -> Vec<Term> {
    let defined = g.and(outer.is_defined(g), inner.is_defined(g));
    if outer.dividend == inner.quotient(g) {
        let once = Division { divisor: g.mul(inner.divisor, outer.divisor), ..inner };
        let fits = g.and(defined, g.not(g.mul_overflows(outer.signedness, inner.divisor, outer.divisor)));
        let exact = g.eq(once.is_exact(g), g.and(inner.is_exact(g), outer.is_exact(g)));
        let same = g.and(g.eq(outer.quotient(g), once.quotient(g)), exact);
        let vanishes = g.implies(
            g.all([defined, g.not(fits), g.bool(!outer.signedness.is_signed())]),
            g.is_zero(outer.quotient(g)),
        );
        return vec![g.implies(fits, g.and(g.not(g.is_zero(once.divisor)), same)), vanishes];
    }
    let is_rounded = g.eq(outer.dividend, g.sub(inner.dividend, inner.remainder(g)));
    let same = g.and(g.eq(outer.quotient(g), inner.quotient(g)), outer.is_exact(g));
    Vec::from_iter((outer.divisor == inner.divisor).then(|| g.implies(g.and(defined, is_rounded), same)))
}

/// Two signed divisions whose operands differ only in their signs.
fn of_negation(g: &Graph, first: Division, second: Division) -> Option<Term> {
    let sign = |a: Term, b: Term| {
        if a == b { Some(false) } else { (a == g.neg(b) && first.signedness.is_signed()).then_some(true) }
    };
    let dividend = sign(first.dividend, second.dividend)?;
    let divisor = sign(first.divisor, second.divisor)?;
    let wraps = |is_negated: bool, term: Term| g.and(g.bool(is_negated), is_least(g, term));
    let agree = |a: Term, b: Term, is_negated: bool| g.eq(a, negated_if(g, g.bool(is_negated), b));
    let remainders = agree(first.remainder(g), second.remainder(g), dividend);
    let quotients = agree(first.quotient(g), second.quotient(g), dividend != divisor);
    let quotients = g.any([g.is_zero(first.divisor), wraps(divisor, first.divisor), quotients]);
    Some(g.or(wraps(dividend, first.dividend), g.and(remainders, quotients)))
}

/// The two ways to test `a * b` for overflow by dividing by `b`.
fn overflow_by_division(g: &Graph, division: Division, a: Term, b: Term) -> Option<Term> {
    let overflows = g.mul_overflows(division.signedness, a, b);
    let quotient = division.quotient(g);
    let test = match division.dividend {
        _ if division.divisor != b => return None,
        dividend if dividend == g.mul(a, b) => g.ne(quotient, a),
        dividend if dividend == g.ones(g.width(a)) && !division.signedness.is_signed() => g.ult(quotient, a),
        _ => return None,
    };
    Some(g.implies(division.is_defined(g), g.eq(overflows, test)))
}

/// What two terms must share for equal arguments to make them equal.
#[derive(PartialEq, Eq, Hash)]
pub struct Function {
    kind: Kind,
    width: u32,
    argument_widths: Vec<u32>,
}

impl Function {
    /// `None` for a term without arguments.
    pub fn of(g: &Graph, term: Term) -> Option<Self> {
        let Node { kind, width, args } = g.node(term);
        (!args.is_empty()).then(|| Self {
            kind,
            width,
            argument_widths: args.iter().map(|&arg| g.width(arg)).collect(),
        })
    }
}

pub fn commutes(node: &Node) -> bool {
    matches!(node.kind, Kind::Mul | Kind::MulOverflows(_) | Kind::Float(FloatOp::Add(_) | FloatOp::Mul(_), _))
        && node.args.len() == 2
}

/// That two applications of one function give equal results for equal arguments.
pub fn congruence(g: &Graph, a: Term, b: Term) -> Term {
    let (left, right) = (g.node(a), g.node(b));
    let is_input = matches!(left.kind, Kind::Apply(_));
    let mut same =
        g.all(left.args.iter().zip(&right.args).map(|(&a, &b)| if is_input { g.coincide(a, b) } else { g.eq(a, b) }));
    if commutes(&left) {
        same = g.or(same, g.and(g.eq(left.args[0], right.args[1]), g.eq(left.args[1], right.args[0])));
    }
    g.implies(same, g.eq(a, b))
}

/// The facts that are false when terms have the values claimed for them, the oldest first.
pub fn broken(g: &Graph, facts: &[Term], claimed: impl Fn(Term) -> Option<ApInt>, budget: &mut Budget) -> Vec<Term> {
    let tape = Tape::new(g, facts);
    budget.spend(TERM_COST * weight(g, tape.terms()));
    let given: Vec<Option<ApInt>> = tape.terms().iter().map(|&term| claimed(term)).collect();
    let values = tape.evaluate_with(&given, |_, width, _| ApInt::zero(width));
    facts.iter().copied().filter(|&fact| values[tape.position(fact)].is_zero()).collect()
}
