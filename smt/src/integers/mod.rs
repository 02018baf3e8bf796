//! Words as whole numbers. Whatever is not linear becomes a variable that only keeps its range, so this view can refute a
//! formula and nothing else. It does so in moments for offsets, bounds and trip counts, where circuits take seconds.

mod form;
mod sums;

pub use form::{Form, Variable, Whole};

use crate::circuit::{Logic, circuit};
use crate::goal::assertions;
use crate::ranges::{self, Knowledge, MAX_TURNS, Span, Values};
use crate::term::Signedness::{self, Signed, Unsigned};
use crate::term::{Graph, Kind, Node, Term};
use form::Number;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use sums::Sums;

/// Narrower slices are mostly alignment checks, which are left to circuits.
const MIN_SLICE_BITS: u32 = 7;

/// A solver for linear constraints under logic, which is what formulas are encoded for.
pub trait Arithmetic<W> {
    type Logic: Logic;

    fn logic(&mut self) -> &mut Self::Logic;

    /// A truth of which nothing is known.
    fn proposition(&mut self) -> Bit<Self::Logic>;

    /// A whole number of which nothing is known yet. It will have `length + 1` values, and mostly occur times `2^shift`.
    fn variable(&mut self, length: W, shift: u32) -> Variable;

    /// Where the condition holds, `form <= limit`. This may be left out.
    fn require(&mut self, condition: Bit<Self::Logic>, form: &Form<W>, limit: W);

    /// Whether `form <= limit`, if that can be said.
    fn at_most(&mut self, form: &Form<W>, limit: W) -> Option<Bit<Self::Logic>>;
}

type Bit<L> = <L as Logic>::Bit;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reading {
    /// Whichever takes the fewest variables.
    Any,
    As(Signedness),
}

#[derive(Clone)]
struct Divided<W> {
    quotient: Number<W>,
    remainder: Number<W>,
}

pub fn is_connective(node: &Node) -> bool {
    node.width == 1 && matches!(node.kind, Kind::Const(_) | Kind::Not | Kind::And | Kind::Xor | Kind::Ite)
}

pub struct Encoder<'e, W, A: Arithmetic<W>> {
    g: &'e Graph,
    pub target: A,
    /// What the first assertions say of ranges.
    pub knowledge: Knowledge<'e>,
    sums: Sums,
    pub truths: FxHashMap<Term, Bit<A::Logic>>,
    numbers: FxHashMap<(Term, Reading), Number<W>>,
    divisions: BTreeMap<(Term, W), Divided<W>>,
}

impl<'e, W: Whole, A: Arithmetic<W>> Encoder<'e, W, A> {
    /// The caller must assert the formulas, since the ranges of terms are taken from them. `cone` is theirs.
    pub fn new(g: &'e Graph, formulas: &[Term], cone: &[Term], target: A) -> Self {
        let members: Vec<Term> = formulas.iter().flat_map(|&formula| assertions(g, formula)).collect();
        Self {
            g,
            target,
            knowledge: Knowledge::from_assertions(g, cone, &members),
            sums: Sums::new(g, cone),
            truths: FxHashMap::default(),
            numbers: FxHashMap::default(),
            divisions: BTreeMap::new(),
        }
    }

    pub fn truth(&mut self, term: Term) -> Bit<A::Logic> {
        if let Some(&truth) = self.truths.get(&term) {
            return truth;
        }
        let node = self.g.node(term);
        let truth = if is_connective(&node) {
            let args: Vec<_> = node.args.iter().map(|&arg| self.truth(arg)).collect();
            let (logic, words) = (self.target.logic(), Vec::from_iter(args.chunks(1)));
            match node.kind {
                Kind::And => logic.all(args.iter().copied()),
                _ => circuit(logic, self.g, &node, &words).expect("connectives have circuits")[0],
            }
        } else {
            self.compared(&node).unwrap_or_else(|| self.target.proposition())
        };
        self.truths.insert(term, truth);
        truth
    }

    /// The truth of a comparison or a sign, if whole numbers can say what it means.
    fn compared(&mut self, node: &Node) -> Option<Bit<A::Logic>> {
        let (g, args) = (self.g, &node.args);
        if !(2..=W::MAX_BITS).contains(&g.width(*args.first()?)) {
            return None;
        }
        let mut difference = |signedness| self.read(args[0], signedness).minus(&self.read(args[1], signedness));
        let less = match node.kind {
            Kind::Ult => difference(Unsigned)?,
            Kind::Slt => difference(Signed)?,
            Kind::Extract(low) if low + 1 == g.width(args[0]) => self.read(args[0], Signed),
            Kind::Eq => {
                let form = difference(Unsigned)?.form;
                let below = self.target.at_most(&form, -W::one())?;
                let not_above = self.target.at_most(&form, W::zero())?;
                return Some(self.target.logic().and(not_above, !below));
            }
            _ => return None,
        };
        self.target.at_most(&less.form, -W::one())
    }

    /// Where the condition holds, the form lies in the span.
    fn confine_if(&mut self, condition: Bit<A::Logic>, form: &Form<W>, span: Span<W>) {
        self.target.require(condition, form, span.high);
        if let Some(negated) = Form::number(W::zero()).plus(&-W::one(), form) {
            self.target.require(condition, &negated, -span.low);
        }
    }

    fn confine(&mut self, form: &Form<W>, span: Span<W>) {
        let always = self.target.logic().one();
        self.confine_if(always, form, span);
    }

    fn variable(&mut self, span: Span<W>, shift: u32) -> Number<W> {
        if span.low == span.high {
            return Number::exactly(span.low);
        }
        let form = Form::variable(self.target.variable(span.length(), shift));
        self.confine(&form, span.clone());
        Number { form, span }
    }

    fn values(&mut self, term: Term) -> Option<Values> {
        (self.g.width(term) <= ranges::MAX_BITS).then(|| self.knowledge.of(term))
    }

    /// Where a term lies when it is read in some way.
    fn span(&mut self, term: Term, reading: Reading) -> Span<W> {
        let active = self.g.active_bits(term);
        match (self.values(term), reading) {
            (Some(values), Reading::Any) => values.hull().map(W::from),
            (Some(values), Reading::As(signedness)) => values.bounds(signedness).map(W::from),
            (None, Reading::As(Signed)) if active == self.g.width(term) => {
                Span::new(-W::power(active - 1), W::power(active - 1) - W::one())
            }
            (None, _) => Span::new(W::zero(), W::power(active) - W::one()),
        }
    }

    /// The part of a span of a few turns in which the term can lie, if its values are known.
    fn possible(&mut self, term: Term, span: Span<W>) -> Option<Span<W>> {
        let narrow = Span::new(span.low.try_into().ok()?, span.high.try_into().ok()?);
        Some(Span::around(&self.values(term)?.among(narrow))?.map(W::from))
    }

    /// The number that lies in `span`, which is at most one turn long, and has the same low bits as this one of the term's.
    fn reduced(&mut self, term: Term, number: Number<W>, span: Span<W>) -> Option<Number<W>> {
        let width = self.g.width(term);
        let modulus = W::power(width);
        let turn = |value: W| (value - span.low.clone()).div_floor(&modulus);
        let mut turns = number.span.clone().map(turn);
        if turns.length() < W::from(MAX_TURNS) {
            turns = self.possible(term, number.span.clone()).map_or(turns, |possible| possible.map(turn));
        }
        let wraps = self.variable(turns, width);
        let reduced = number.plus(-modulus, &wraps)?;
        if reduced.span.low < span.low || reduced.span.high > span.high {
            self.confine(&reduced.form, span.clone());
        }
        Some(Number { form: reduced.form, span: reduced.span.meet(span) })
    }

    fn read(&mut self, term: Term, signedness: Signedness) -> Number<W> {
        self.number(term, Reading::As(signedness))
    }

    fn number(&mut self, term: Term, reading: Reading) -> Number<W> {
        if let Some(number) = self.numbers.get(&(term, reading)) {
            return number.clone();
        }
        let span = self.span(term, reading);
        let source = match reading {
            Reading::Any => self.defined(term),
            Reading::As(_) => Some(self.number(term, Reading::Any)),
        };
        // A number that already lies within one turn need not be moved.
        let is_short = |it: &Number<W>| reading == Reading::Any && it.span.length() <= span.length();
        let number = source.and_then(|it| if is_short(&it) { Some(it) } else { self.reduced(term, it, span.clone()) });
        let number = number.unwrap_or_else(|| self.variable(span, 0));
        self.numbers.insert((term, reading), number.clone());
        number
    }

    /// What the term's own operation says of it.
    fn defined(&mut self, term: Term) -> Option<Number<W>> {
        let (g, node) = (self.g, self.g.node(term));
        let (width, args) = (node.width, &node.args);
        let zero = Number::exactly(W::zero());
        if let Some(constant) = g.value(term) {
            return Some(Number::exactly(W::signed(&constant)?));
        }
        if width == 1 {
            let bit = self.truth(term);
            let number = self.variable(Span::new(W::zero(), W::one()), 0);
            self.confine_if(bit, &number.form, Span::point(W::one()));
            self.confine_if(!bit, &number.form, Span::point(W::zero()));
            return Some(number);
        }
        if args.iter().any(|&arg| g.width(arg) > W::MAX_BITS) {
            return None;
        }
        match node.kind {
            Kind::Not => Number::exactly(-W::one()).minus(&self.number(args[0], Reading::Any)),
            Kind::Add => {
                let parts = self.sums.parts(g, term).unwrap_or_else(|| args.to_vec());
                parts.into_iter().try_fold(zero, |sum, part| sum.plus(W::one(), &self.number(part, Reading::Any)))
            }
            Kind::Mul => {
                let factor = W::signed(&g.value(args[0])?)?;
                self.number(args[1], Reading::Any).times(factor)
            }
            Kind::SExt => Some(self.read(args[0], Signed)),
            Kind::Concat => {
                args.iter().try_fold(zero, |high, &part| self.read(part, Unsigned).plus(W::power(g.width(part)), &high))
            }
            Kind::Extract(0) if width >= MIN_SLICE_BITS => Some(self.number(args[0], Reading::Any)),
            Kind::Extract(low) if width >= MIN_SLICE_BITS || low + width == g.width(args[0]) => {
                Some(self.divided(args[0], W::power(low), low)?.quotient)
            }
            Kind::UDiv | Kind::URem if g.value(args[1]).is_some_and(|divisor| !divisor.is_zero()) => {
                let divisor = g.value(args[1])?;
                let divided = self.divided(args[0], W::unsigned(&divisor)?, divisor.trailing_zeros())?;
                Some(if node.kind == Kind::UDiv { divided.quotient } else { divided.remainder })
            }
            Kind::Ite => self.selected(term, &node),
            Kind::And | Kind::URem | Kind::LShr => self.no_larger(term, &node),
            _ => None,
        }
    }

    /// A term divided by a positive number, which ends in `shift` zeros.
    fn divided(&mut self, term: Term, divisor: W, shift: u32) -> Option<Divided<W>> {
        let key = (term, divisor.clone());
        if let Some(known) = self.divisions.get(&key) {
            return Some(known.clone());
        }
        let dividend = self.read(term, Unsigned);
        let quotient = self.variable(dividend.span.clone().map(|end| end / divisor.clone()), shift);
        let span = Span::new(W::zero(), divisor.clone() - W::one());
        let remainder = Number { span, ..dividend.plus(-divisor, &quotient)? };
        self.confine(&remainder.form, remainder.span.clone());
        let divided = Divided { quotient, remainder };
        self.divisions.insert(key, divided.clone());
        Some(divided)
    }

    fn selected(&mut self, term: Term, node: &Node) -> Option<Number<W>> {
        let condition = self.truth(node.args[0]);
        let signedness = Signedness::signed_if(self.span(term, Reading::Any).low < W::zero());
        let span = self.span(term, Reading::As(signedness));
        let number = self.variable(span, 0);
        for (is_taken, arm) in [(condition, node.args[1]), (!condition, node.args[2])] {
            let difference = self.read(arm, signedness).minus(&number)?;
            self.confine_if(is_taken, &difference.form, Span::point(W::zero()));
        }
        Some(number)
    }

    /// An `and` lacks at most the bits that the other operands may clear. A remainder or a right shift is only bounded.
    fn no_larger(&mut self, term: Term, node: &Node) -> Option<Number<W>> {
        let g = self.g;
        let kept = g.value(node.args[1]).filter(|_| node.kind == Kind::And && node.args.len() == 2);
        if let Some(kept) = &kept {
            let (low, count) = (kept.trailing_zeros(), kept.count_ones());
            if count >= MIN_SLICE_BITS && low + count == kept.active_bits() {
                return self.read(g.extract(node.args[0], low, count), Unsigned).times(W::power(low));
            }
        }
        let span = self.span(term, Reading::As(Unsigned));
        let number = self.variable(span, 0);
        for &arg in &node.args[..if node.kind == Kind::And { node.args.len() } else { 1 }] {
            let lost = self.read(arg, Unsigned).minus(&number)?;
            let most = match &kept {
                Some(kept) if arg == node.args[0] => W::unsigned(&kept.not())?,
                _ => W::power(node.width) - W::one(),
            };
            self.confine(&lost.form, Span::new(W::zero(), most));
        }
        Some(number)
    }
}
