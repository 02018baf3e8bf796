//! Words as whole numbers. Whatever is not linear becomes a variable that only keeps its range, so this view can refute a
//! formula and nothing else. It does so in moments for offsets, bounds and trip counts, where circuits take seconds.

use super::Clauses;
use super::theory::Form;
use crate::circuit::Logic;
use crate::ranges::{MAX_BITS, MAX_TURNS, Span, Values};
use crate::term::Signedness::{self, Signed, Unsigned};
use crate::term::{Kind, Node, Term};
use batsat::Lit;

/// Narrower slices are mostly alignment checks, which are left to circuits.
const MIN_SLICE_BITS: u32 = 7;

/// A whole number whose low bits are those of a word.
#[derive(Clone)]
pub struct Number {
    form: Form,
    span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reading {
    /// Whichever takes the fewest variables.
    Any,
    As(Signedness),
}

#[derive(Clone)]
pub struct Divided {
    quotient: Number,
    remainder: Number,
}

impl Number {
    fn exactly(value: i128) -> Self {
        Self { form: Form::number(value), span: Span::point(value) }
    }

    fn plus(self, factor: i128, other: &Self) -> Option<Self> {
        let span = other.span.scaled(factor)?;
        Some(Self { form: self.form.plus(factor, &other.form)?, span: self.span + span })
    }
}

impl Clauses<'_> {
    fn variable(&mut self, span: Span, shift: u32) -> Number {
        Number { form: self.constraints.whole(&mut self.gates, span, shift), span }
    }

    /// The number that lies in `span`, which is at most one turn long, and has the same low bits as this one.
    fn reduced(&mut self, number: Number, values: &Values, span: Span) -> Option<Number> {
        let modulus = values.modulus();
        let turn = |value: i128| (value - span.low).div_euclid(modulus);
        let mut turns = number.span.map(turn);
        if turns.length() < MAX_TURNS {
            turns = Span::around(&values.among(number.span)).map_or(turns, |possible| possible.map(turn));
        }
        let wraps = self.variable(turns, modulus.trailing_zeros());
        let reduced = number.plus(-modulus, &wraps)?;
        if reduced.span.low < span.low || reduced.span.high > span.high {
            let one = self.gates.one;
            self.constraints.confine(&mut self.gates, one, &reduced.form, span);
        }
        Some(Number { form: reduced.form, span: reduced.span.meet(span) })
    }

    fn number(&mut self, term: Term, reading: Reading) -> Number {
        if let Some(number) = self.numbers.get(&(term, reading)) {
            return number.clone();
        }
        let values = self.knowledge.of(term);
        let (span, source) = match reading {
            Reading::Any => (values.hull(), self.defined(term, &values)),
            Reading::As(signedness) => (values.bounds(signedness), Some(self.number(term, Reading::Any))),
        };
        // A number that already lies within one turn need not be moved.
        let is_short = |it: &Number| reading == Reading::Any && it.span.length() <= span.length();
        let number = source.and_then(|it| if is_short(&it) { Some(it) } else { self.reduced(it, &values, span) });
        let number = number.unwrap_or_else(|| self.variable(span, 0));
        self.numbers.insert((term, reading), number.clone());
        number
    }

    /// What the term's own operation says of it.
    fn defined(&mut self, term: Term, values: &Values) -> Option<Number> {
        let (g, node) = (self.g, self.g.node(term));
        let (width, args) = (node.width, &node.args);
        if let Some(constant) = g.value(term) {
            return Some(Number::exactly(constant.to_i128()?));
        }
        if width == 1 {
            let bit = self.truth(term);
            let number = self.variable(Span::new(0, 1), 0);
            for (literal, value) in [(bit, 1), (!bit, 0)] {
                self.constraints.confine(&mut self.gates, literal, &number.form, Span::point(value));
            }
            return Some(number);
        }
        if args.iter().any(|&arg| g.width(arg) > MAX_BITS) {
            return None;
        }
        match node.kind {
            Kind::Not => Number::exactly(-1).plus(-1, &self.number(args[0], Reading::Any)),
            Kind::Add => {
                let parts = self.sums.parts(g, term).unwrap_or_else(|| args.to_vec());
                parts
                    .into_iter()
                    .try_fold(Number::exactly(0), |sum, part| sum.plus(1, &self.number(part, Reading::Any)))
            }
            Kind::Mul => {
                let factor = g.value(args[0])?.to_i128()?;
                Number::exactly(0).plus(factor, &self.number(args[1], Reading::Any))
            }
            Kind::SExt => Some(self.number(args[0], Reading::As(Signed))),
            Kind::Concat => args.iter().try_fold(Number::exactly(0), |high, &part| {
                self.number(part, Reading::As(Unsigned)).plus(1 << g.width(part), &high)
            }),
            Kind::Extract(0) if width >= MIN_SLICE_BITS => Some(self.number(args[0], Reading::Any)),
            Kind::Extract(low) if width >= MIN_SLICE_BITS || low + width == g.width(args[0]) => {
                Some(self.divided(args[0], 1 << low)?.quotient)
            }
            Kind::UDiv | Kind::URem if g.value_u64(args[1]).is_some_and(|divisor| divisor > 0) => {
                let Divided { quotient, remainder } = self.divided(args[0], g.value_u64(args[1])?.into())?;
                Some(if node.kind == Kind::UDiv { quotient } else { remainder })
            }
            Kind::Ite => self.selected(&node, values),
            Kind::And | Kind::URem | Kind::LShr => self.no_larger(&node, values),
            _ => None,
        }
    }

    /// The quotient and the remainder of a term by a positive number.
    fn divided(&mut self, term: Term, divisor: i128) -> Option<Divided> {
        if let Some(known) = self.divisions.get(&(term, divisor)) {
            return Some(known.clone());
        }
        let dividend = self.number(term, Reading::As(Unsigned));
        let quotient = self.variable(dividend.span.map(|end| end / divisor), divisor.trailing_zeros());
        let remainder = Number { span: Span::new(0, divisor - 1), ..dividend.plus(-divisor, &quotient)? };
        let one = self.gates.one;
        self.constraints.confine(&mut self.gates, one, &remainder.form, remainder.span);
        let divided = Divided { quotient, remainder };
        self.divisions.insert((term, divisor), divided.clone());
        Some(divided)
    }

    fn selected(&mut self, node: &Node, values: &Values) -> Option<Number> {
        let condition = self.truth(node.args[0]);
        let signedness = Signedness::signed_if(values.hull().low < 0);
        let number = self.variable(values.bounds(signedness), 0);
        for (literal, arm) in [(condition, node.args[1]), (!condition, node.args[2])] {
            let difference = self.number(arm, Reading::As(signedness)).plus(-1, &number)?;
            self.constraints.confine(&mut self.gates, literal, &difference.form, Span::point(0));
        }
        Some(number)
    }

    /// An `and` lacks at most the bits that the other operands may clear. A remainder or a right shift is only bounded.
    fn no_larger(&mut self, node: &Node, values: &Values) -> Option<Number> {
        let g = self.g;
        let top = values.modulus() - 1;
        let one = self.gates.one;
        let kept = g.value_u64(node.args[1]).filter(|_| node.kind == Kind::And && node.args.len() == 2);
        if let Some(kept) = kept.filter(|kept| kept.count_ones() >= MIN_SLICE_BITS) {
            let (low, count) = (kept.trailing_zeros(), kept.count_ones());
            if (kept >> low).trailing_ones() == count {
                let slice = self.number(g.extract(node.args[0], low, count), Reading::As(Unsigned));
                return Number::exactly(0).plus(1 << low, &slice);
            }
        }
        let number = self.variable(values.bounds(Unsigned), 0);
        for &arg in &node.args[..if node.kind == Kind::And { node.args.len() } else { 1 }] {
            let lost = self.number(arg, Reading::As(Unsigned)).plus(-1, &number)?;
            let most = kept.filter(|_| arg == node.args[0]).map_or(top, |kept| top - i128::from(kept));
            self.constraints.confine(&mut self.gates, one, &lost.form, Span::new(0, most));
        }
        Some(number)
    }

    /// A literal for a comparison or a sign, if whole numbers can say what it means.
    pub(super) fn compared(&mut self, node: &Node) -> Option<Lit> {
        let (g, args) = (self.g, &node.args);
        if !(2..=MAX_BITS).contains(&g.width(*args.first()?)) {
            return None;
        }
        let mut difference = |reading: Reading| self.number(args[0], reading).plus(-1, &self.number(args[1], reading));
        let less = match node.kind {
            Kind::Ult => difference(Reading::As(Unsigned))?,
            Kind::Slt => difference(Reading::As(Signed))?,
            Kind::Extract(low) if low + 1 == g.width(args[0]) => self.number(args[0], Reading::As(Signed)),
            Kind::Eq => {
                let form = difference(Reading::As(Unsigned))?.form;
                let below = self.constraints.at_most(&mut self.gates, &form, -1)?;
                let not_above = self.constraints.at_most(&mut self.gates, &form, 0)?;
                return Some(self.gates.and(not_above, !below));
            }
            _ => return None,
        };
        self.constraints.at_most(&mut self.gates, &less.form, -1)
    }
}
