//! Words as whole numbers. Whatever is not linear becomes a variable that only keeps its range, so this view can refute a
//! formula and nothing else. It does so in moments for offsets, bounds and trip counts, where circuits take seconds.

use super::Clauses;
use super::theory::Form;
use crate::circuit::Logic;
use crate::ranges::{MAX_BITS, Span, Values, scaled};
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
    Unsigned,
    Signed,
}

impl Number {
    fn exactly(value: i128) -> Self {
        Self { form: Form::number(value), span: (value, value) }
    }

    fn plus(self, factor: i128, other: &Self) -> Option<Self> {
        let span = scaled(other.span, factor)?;
        Some(Self { form: self.form.plus(factor, &other.form)?, span: (self.span.0 + span.0, self.span.1 + span.1) })
    }
}

impl Clauses<'_> {
    fn variable(&mut self, span: Span, shift: u32) -> Number {
        Number { form: self.constraints.whole(&mut self.gates, span, shift), span }
    }

    /// The number that lies in `span`, which is at most one turn long, and has the same low bits as this one.
    fn reduced(&mut self, number: Number, values: &Values, span: Span) -> Option<Number> {
        let (modulus, (low, high)) = (values.modulus(), number.span);
        let turn = |value: i128| (value - span.0).div_euclid(modulus);
        let mut turns = (turn(low), turn(high));
        if turns.1 - turns.0 < 4 {
            let parts = values.among(number.span);
            turns = parts.first().zip(parts.last()).map_or(turns, |(first, last)| (turn(first.0), turn(last.1)));
        }
        let wraps = self.variable(turns, modulus.trailing_zeros());
        let reduced = number.plus(-modulus, &wraps)?;
        if reduced.span.0 < span.0 || reduced.span.1 > span.1 {
            let one = self.gates.one;
            self.constraints.confine(&mut self.gates, one, &reduced.form, span);
        }
        Some(Number { form: reduced.form, span: (reduced.span.0.max(span.0), reduced.span.1.min(span.1)) })
    }

    fn number(&mut self, term: Term, reading: Reading) -> Number {
        if let Some(number) = self.numbers.get(&(term, reading)) {
            return number.clone();
        }
        let values = self.knowledge.of(term);
        let (span, source) = match reading {
            Reading::Any => (values.hull(), self.defined(term, &values)),
            _ => (values.bounds(reading == Reading::Signed), Some(self.number(term, Reading::Any))),
        };
        // A number that already lies within one turn need not be moved.
        let is_short = |it: &Number| reading == Reading::Any && it.span.1 - it.span.0 <= span.1 - span.0;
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
            let (bit, number) = (self.truth(term), self.variable((0, 1), 0));
            for (literal, value) in [(bit, 1), (!bit, 0)] {
                self.constraints.confine(&mut self.gates, literal, &number.form, (value, value));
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
            Kind::SExt => Some(self.number(args[0], Reading::Signed)),
            Kind::Concat => args.iter().try_fold(Number::exactly(0), |high, &part| {
                self.number(part, Reading::Unsigned).plus(1 << g.width(part), &high)
            }),
            Kind::Extract(0) if width >= MIN_SLICE_BITS => Some(self.number(args[0], Reading::Any)),
            Kind::Extract(low) if width >= MIN_SLICE_BITS || low + width == g.width(args[0]) => {
                Some(self.divided(args[0], 1 << low)?.0)
            }
            Kind::UDiv | Kind::URem if g.value_u64(args[1]).is_some_and(|divisor| divisor > 0) => {
                let (quotient, remainder) = self.divided(args[0], g.value_u64(args[1])?.into())?;
                Some(if node.kind == Kind::UDiv { quotient } else { remainder })
            }
            Kind::Ite => self.selected(&node, values),
            Kind::And | Kind::URem | Kind::LShr => self.no_larger(&node, values),
            _ => None,
        }
    }

    /// The quotient and the remainder of a term by a positive number.
    fn divided(&mut self, term: Term, divisor: i128) -> Option<(Number, Number)> {
        if let Some(known) = self.divisions.get(&(term, divisor)) {
            return Some(known.clone());
        }
        let dividend = self.number(term, Reading::Unsigned);
        let quotient = self.variable((dividend.span.0 / divisor, dividend.span.1 / divisor), divisor.trailing_zeros());
        let remainder = Number { span: (0, divisor - 1), ..dividend.plus(-divisor, &quotient)? };
        let one = self.gates.one;
        self.constraints.confine(&mut self.gates, one, &remainder.form, remainder.span);
        self.divisions.insert((term, divisor), (quotient.clone(), remainder.clone()));
        Some((quotient, remainder))
    }

    fn selected(&mut self, node: &Node, values: &Values) -> Option<Number> {
        let condition = self.truth(node.args[0]);
        let reading = if values.hull().0 < 0 { Reading::Signed } else { Reading::Unsigned };
        let number = self.variable(values.bounds(reading == Reading::Signed), 0);
        for (literal, arm) in [(condition, node.args[1]), (!condition, node.args[2])] {
            let difference = self.number(arm, reading).plus(-1, &number)?;
            self.constraints.confine(&mut self.gates, literal, &difference.form, (0, 0));
        }
        Some(number)
    }

    /// An `and` lacks at most the bits that the other operands may clear. A remainder or a right shift is only bounded.
    fn no_larger(&mut self, node: &Node, values: &Values) -> Option<Number> {
        let (g, top, one) = (self.g, values.modulus() - 1, self.gates.one);
        let kept = g.value_u64(node.args[1]).filter(|_| node.kind == Kind::And && node.args.len() == 2);
        if let Some(kept) = kept.filter(|kept| kept.count_ones() >= MIN_SLICE_BITS) {
            let (low, count) = (kept.trailing_zeros(), kept.count_ones());
            if (kept >> low).trailing_ones() == count {
                let slice = self.number(g.extract(node.args[0], low, count), Reading::Unsigned);
                return Number::exactly(0).plus(1 << low, &slice);
            }
        }
        let number = self.variable(values.bounds(false), 0);
        for &arg in &node.args[..if node.kind == Kind::And { node.args.len() } else { 1 }] {
            let lost = self.number(arg, Reading::Unsigned).plus(-1, &number)?;
            let most = kept.filter(|_| arg == node.args[0]).map_or(top, |kept| top - i128::from(kept));
            self.constraints.confine(&mut self.gates, one, &lost.form, (0, most));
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
            Kind::Ult => difference(Reading::Unsigned)?,
            Kind::Slt => difference(Reading::Signed)?,
            Kind::Extract(low) if low + 1 == g.width(args[0]) => self.number(args[0], Reading::Signed),
            Kind::Eq => {
                let form = difference(Reading::Unsigned)?.form;
                let below = self.constraints.at_most(&mut self.gates, &form, -1)?;
                let not_above = self.constraints.at_most(&mut self.gates, &form, 0)?;
                return Some(self.gates.and(not_above, !below));
            }
            _ => return None,
        };
        self.constraints.at_most(&mut self.gates, &less.form, -1)
    }
}
