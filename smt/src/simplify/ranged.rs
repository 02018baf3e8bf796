//! One form for terms that are equal given what is known: extensions move inside sums that cannot wrap, and bitwise
//! operations on known bits become sums.

use crate::ranges::{Knowledge, MAX_BITS, MAX_TURNS, Shifted, Span, Values, mask};
use crate::term::Signedness::{self, Signed, Unsigned};
use crate::term::{Graph, Kind, Linear, Node, TRUE, Term};
use gepard_apint::ApInt;

const MAX_LOW_BITS: u32 = 8;

pub struct Rewriter<'s> {
    pub g: &'s Graph,
    pub knowledge: Knowledge<'s>,
    /// Terms of which the formula asserts that they are zero.
    pub zeros: Vec<Term>,
}

/// A sum as `2^count * high + rest`.
struct Factored {
    count: u32,
    high: Term,
    rest: u64,
}

impl Rewriter<'_> {
    fn number(&self, width: u32, value: i128) -> Term {
        self.g.constant(ApInt::from_i128(width, value))
    }

    fn plus(&self, term: Term, value: i128) -> Term {
        self.g.add(term, self.number(self.g.width(term), value))
    }

    /// `node` is `old` with its operands rewritten.
    pub fn rewrite(&mut self, old: Term, node: &Node) -> Term {
        let g = self.g;
        let known = (node.width <= MAX_BITS).then(|| self.knowledge.of(old));
        if let Some(value) = known.as_ref().and_then(Values::single) {
            return g.int(node.width, value);
        }
        let built = if g.node(old) == *node { old } else { g.build(&node.kind, node.width, &node.args) };
        let new = self.plainer(&g.node(built)).unwrap_or(built);
        if let Some(known) = known.filter(|_| new != old && node.width > 1) {
            self.knowledge.learn(new, &known, 2);
        }
        new
    }

    fn plainer(&mut self, node: &Node) -> Option<Term> {
        let (g, width) = (self.g, node.width);
        if node.args.iter().any(|&arg| !(2..=MAX_BITS).contains(&g.width(arg))) && node.kind != Kind::Concat {
            return None;
        }
        match (&node.kind, &node.args[..]) {
            (Kind::SExt, &[narrow]) => Some(self.extend(Signed, narrow, width)),
            (Kind::Concat, &[high, narrow]) if g.is_zero(high) == TRUE => Some(self.extend(Unsigned, narrow, width)),
            (Kind::Extract(low), &[whole]) => self.slice(whole, *low, width),
            (Kind::And, &[term, last]) if g.is_const(last) => self.masked(term, g.value_u64(last)?),
            (Kind::Xor, &[term, last]) if g.is_const(last) => {
                let flipped = g.value_u64(last)?;
                let values = self.bits(term, flipped);
                let change = i128::from(flipped & values.zeros) - i128::from(flipped & values.ones);
                (flipped & !(values.zeros | values.ones) == 0).then(|| self.plus(term, change))
            }
            (Kind::And, &[a, b]) => self.are_disjoint(g.not(a), g.not(b)).then(|| self.plus(g.add(a, b), 1)),
            (Kind::Xor, &[a, b]) => self.are_disjoint(a, b).then(|| g.add(a, b)),
            _ => None,
        }
    }

    fn are_disjoint(&mut self, a: Term, b: Term) -> bool {
        self.knowledge.of(a).zeros | self.knowledge.of(b).zeros == mask(self.g.width(a))
            || (!self.zeros.is_empty() && self.zeros.contains(&self.g.and(a, b)))
    }

    /// The values of a term. If only low bits are wanted, what is known of its low parts is added, such as alignment.
    fn bits(&mut self, term: Term, wanted: u64) -> Values {
        let width = self.g.width(term);
        let least = 64 - (wanted & mask(width)).leading_zeros();
        (least.max(1)..=MAX_LOW_BITS.min(width - 1)).fold(self.knowledge.of(term), |values, count| {
            let low = self.knowledge.of(self.g.extract(term, 0, count));
            values.with_bits(low.zeros, low.ones)
        })
    }

    fn masked(&mut self, term: Term, kept: u64) -> Option<Term> {
        let g = self.g;
        let width = self.g.width(term);
        let values = self.bits(term, !kept);
        let unknown = mask(width) & !(values.zeros | values.ones);
        let top = if unknown & !kept == 0 { width } else { 64 - kept.leading_zeros() };
        if unknown & !kept & mask(top) == 0 {
            let low = self.extend(Unsigned, g.extract(term, 0, top), width);
            return Some(self.plus(low, -i128::from(values.ones & !kept & mask(top))));
        }
        let low = kept.trailing_zeros();
        (kept == 1 << low).then(|| {
            let bit = self.slice(term, low, 1).unwrap_or_else(|| g.extract(term, low, 1));
            g.ite(bit, g.int(width, kept), g.zero(width))
        })
    }

    /// With `count` as large as the coefficients allow.
    fn factored(&mut self, sum: Term) -> Option<Factored> {
        let (g, width) = (self.g, self.g.width(sum));
        let Linear { constant, terms: summands } = g.linear(sum);
        let count = summands.iter().map(|it| it.coefficient.trailing_zeros()).min().filter(|&count| count > 0)?;
        let top = |value: &ApInt| g.constant(value.extract(count, width - count));
        let parts = summands.iter().map(|it| g.mul(top(&it.coefficient), g.extract(it.term, 0, width - count)));
        let high = parts.fold(top(&constant), |sum, part| g.add(sum, part));
        let values = self.knowledge.of(sum);
        let spans = values.each_span().map(|span| span.map(|end| end >> count));
        self.knowledge.learn(high, &Values::spans(width - count, spans), 2);
        Some(Factored { count, high, rest: constant.to_u64()? & mask(count) })
    }

    fn slice(&mut self, whole: Term, low: u32, width: u32) -> Option<Term> {
        let g = self.g;
        if low == 0 || !g.is_sum(whole) {
            return None;
        }
        if width == 1 {
            let top = g.extract(whole, 0, low + 1);
            let is_complement = Shifted::new(g, top).is_complement;
            return Some(if is_complement { g.not(g.sign(g.sub(g.ones(low + 1), top))) } else { g.sign(top) });
        }
        let Factored { count, high, rest } = self.factored(whole)?;
        if low >= count {
            return Some(g.extract(high, low - count, width));
        }
        let raised = g.shift(Kind::Shl, g.zext(high, width), g.int(width, (count - low).min(width).into()));
        Some(self.plus(raised, (rest >> low).into()))
    }

    fn extend(&mut self, signedness: Signedness, narrow: Term, width: u32) -> Term {
        let g = self.g;
        if !(2..=MAX_BITS).contains(&g.width(narrow)) || g.width(narrow) >= width || g.is_const(narrow) {
            return g.extend(signedness, narrow, width);
        }
        if let Some(sum) = self.distributed(signedness, narrow, width) {
            return sum;
        }
        if let Some(Factored { count, high, rest }) = self.factored(narrow) {
            let high = self.extend(signedness, high, width);
            return self.plus(g.mul(self.number(width, 1 << count), high), rest.into());
        }
        self.anchored(signedness, narrow, width)
    }

    /// A term of `width` bits for a whole number whose low bits are those of `term`, and the span of that number.
    fn lifted(&mut self, term: Term, width: u32) -> (Term, Span) {
        let (g, modulus) = (self.g, 1 << self.g.width(term));

        let whole = g.args_if(term, &Kind::Extract(0)).map(|args| args[0]).filter(|&it| g.width(it) <= MAX_BITS);
        let whole = whole.filter(|&whole| self.knowledge.of(whole).hull().length() < modulus).unwrap_or(term);
        let values = self.knowledge.of(whole);
        let signedness = Signedness::signed_if(values.bounds(Signed).length() < values.bounds(Unsigned).length());
        let wide = match g.width(whole) >= width {
            true => g.extract(whole, 0, width),
            false => self.anchored(signedness, whole, width),
        };
        (wide, values.bounds(signedness))
    }

    /// The extension as a sum of extensions, if the sum always wraps equally often.
    fn distributed(&mut self, signedness: Signedness, narrow: Term, width: u32) -> Option<Term> {
        let (g, values) = (self.g, self.knowledge.of(narrow));
        let Linear { constant, terms: summands } = g.linear(narrow);
        let is_cut = |term: Term| g.args_if(term, &Kind::Extract(0)).is_some();
        if matches!(&summands[..], [only] if only.coefficient.abs().is_one() && !is_cut(only.term)) {
            return None;
        }
        let constant = constant.to_i128()?;
        let mut sum = self.number(width, constant);
        let mut span = Span::point(constant);
        for summand in summands {
            let (wide, own) = self.lifted(summand.term, width);
            let by = summand.coefficient.to_i128()?;
            span = span + own.scaled(by)?;
            sum = g.add(sum, g.mul(self.number(width, by), wide));
        }
        let parts = (span.length() / values.modulus() < MAX_TURNS).then(|| values.among(span))?;
        let turn = |value: i128| {
            (value + if signedness.is_signed() { values.modulus() / 2 } else { 0 }).div_euclid(values.modulus())
        };
        let turns = Span::around(&parts)?.map(turn);
        (turns.length() == 0).then(|| self.plus(sum, -turns.low * values.modulus()))
    }

    /// An extension of `base + addend` jumps at one value of the base. Two that jump within one gap of its values differ
    /// by a constant, so all are expressed through the one that jumps at zero, at the sign, or else at the gap's end.
    fn anchored(&mut self, signedness: Signedness, narrow: Term, width: u32) -> Term {
        let (g, bits) = (self.g, self.g.width(narrow));
        let Shifted { base, addend, is_complement } = Shifted::new(g, narrow);
        let values = self.knowledge.of(base);
        let half = 1_u64 << (bits - 1);
        let jump = (if signedness.is_signed() { half } else { 0 }).wrapping_sub(addend) & mask(bits);
        let end = values.next_from(jump);
        let before = jump.wrapping_sub(1) & mask(bits);
        if end == jump && values.next_from(before) == before {
            return g.extend(signedness, narrow, width);
        }
        let anchor = [0, half].into_iter().find(|&at| values.next_from(at) == end).unwrap_or(end);
        let from_anchor = match anchor == half {
            true => self.plus(g.sext(base, width), half.into()),
            false => g.zext(self.plus(base, -i128::from(anchor)), width),
        };
        let to_end = |from: u64| i128::from(end.wrapping_sub(from) & mask(bits));
        let upright = self
            .plus(from_anchor, to_end(jump) - to_end(anchor) - if signedness.is_signed() { half.into() } else { 0 });
        match is_complement {
            true => g.sub(self.number(width, if signedness.is_signed() { -1 } else { mask(bits).into() }), upright),
            false => upright,
        }
    }
}
