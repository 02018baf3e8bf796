//! Sums, products, division and overflow. Sums are kept as linear combinations, so one offset has one spelling.

use super::Signedness::{self, Signed, Unsigned};
use super::{Args, FALSE, Graph, Kind, Term};
use gepard_apint::ApInt;
use smallvec::SmallVec;

/// Longer sums and products stay nested: flattening them costs the solver the sharing between their prefixes.
const MAX_SUMMANDS: usize = 10;
const MAX_FACTORS: usize = 4;

/// `constant` plus each term times its coefficient, sorted by term.
pub struct Linear {
    pub constant: ApInt,
    pub terms: SmallVec<[Summand; 4]>,
}

#[derive(Clone)]
pub struct Summand {
    pub term: Term,
    pub coefficient: ApInt,
}

impl Linear {
    fn new(width: u32) -> Self {
        Self { constant: ApInt::zero(width), terms: SmallVec::new() }
    }

    fn add(&mut self, g: &Graph, term: Term, scale: &ApInt) {
        let node = g.node(term);
        match node.kind {
            Kind::Const(value) => self.constant = self.constant.add(&value.mul(scale)),
            Kind::Not => {
                self.constant = self.constant.sub(scale);
                self.add(g, node.args[0], &scale.neg());
            }
            Kind::Add if node.args.len() <= MAX_SUMMANDS => node.args.iter().for_each(|&arg| self.add(g, arg, scale)),
            Kind::Mul if g.is_const(node.args[0]) => {
                let coefficient = g.value(node.args[0]).expect("it is a constant");
                self.add(g, node.args[1], &scale.mul(&coefficient));
            }
            _ => match self.terms.binary_search_by_key(&term, |summand| summand.term) {
                Ok(index) => self.terms[index].coefficient = self.terms[index].coefficient.add(scale),
                Err(index) => self.terms.insert(index, Summand { term, coefficient: scale.clone() }),
            },
        }
    }

    fn build(mut self, g: &Graph) -> Term {
        let width = self.constant.width();
        self.terms.retain(|summand| !summand.coefficient.is_zero());
        if let [Summand { term, coefficient }] = self.terms.as_slice()
            && coefficient.is_ones()
            && self.constant.is_ones()
        {
            return g.not(*term);
        }
        let node = |kind: Kind, args: &[Term]| g.folded(&kind, width, args).unwrap_or_else(|| g.raw(kind, width, args));
        let scaled = |Summand { term, coefficient }| {
            if coefficient.is_one() { term } else { node(Kind::Mul, &[g.constant(coefficient), term]) }
        };
        let mut args: Args = self.terms.into_iter().map(scaled).collect();
        if !self.constant.is_zero() || args.is_empty() {
            args.push(g.constant(self.constant));
        }
        if args.len() == 1 { args[0] } else { node(Kind::Add, &args) }
    }
}

impl Graph {
    pub fn add(&self, a: Term, b: Term) -> Term {
        self.sum(&[a, b])
    }

    pub fn sub(&self, a: Term, b: Term) -> Term {
        self.add(a, self.neg(b))
    }

    pub fn neg(&self, term: Term) -> Term {
        self.scale(term, &ApInt::ones(self.width(term)))
    }

    pub fn mul(&self, a: Term, b: Term) -> Term {
        self.product(&[a, b])
    }

    /// Whether the term is a sum, a multiple or a complement.
    pub fn is_sum(&self, term: Term) -> bool {
        let first = self.entry(term, |entry| match entry.node.kind {
            Kind::Add | Kind::Not => Ok(true),
            Kind::Mul => Err(entry.node.args[0]),
            _ => Ok(false),
        });
        first.unwrap_or_else(|factor| self.is_const(factor))
    }

    /// The term as a constant plus other terms times their coefficients, the oldest first.
    pub fn linear(&self, term: Term) -> Linear {
        let width = self.width(term);
        let mut linear = Linear::new(width);
        linear.add(self, term, &ApInt::new(width, 1));
        linear.terms.retain(|summand| !summand.coefficient.is_zero());
        linear
    }

    /// The term as the parts of a sum, and the low bits of a constant that is added to them.
    fn without_constant(&self, term: Term) -> (Args, u64) {
        let mut parts = self.args_if(term, &Kind::Add).unwrap_or_else(|| Args::from(&[term][..]));
        match parts.last().and_then(|&last| self.value_u64(last)) {
            Some(constant) => {
                parts.pop();
                (parts, constant)
            }
            None => (parts, 0),
        }
    }

    /// `to - from` as a signed number, if the two plainly differ by a constant. It builds no term.
    pub fn constant_distance(&self, from: Term, to: Term) -> Option<i64> {
        let unused = 64u32.checked_sub(self.width(from))?;
        let ((first, start), (second, end)) = (self.without_constant(from), self.without_constant(to));
        (first == second).then(|| (end.wrapping_sub(start) << unused) as i64 >> unused)
    }

    /// The terms of `linear`, without their coefficients.
    pub fn summands(&self, term: Term) -> impl Iterator<Item = Term> + use<> {
        self.linear(term).terms.into_iter().map(|summand| summand.term)
    }

    pub(super) fn sum(&self, terms: &[Term]) -> Term {
        let width = self.width(terms[0]);
        if width == 1 {
            return self.parity(terms);
        }
        let mut linear = Linear::new(width);
        let one = ApInt::new(width, 1);
        terms.iter().for_each(|&term| linear.add(self, term, &one));
        linear.build(self)
    }

    pub(super) fn scale(&self, term: Term, by: &ApInt) -> Term {
        if by.width() == 1 {
            return if by.is_zero() { FALSE } else { term };
        }
        let mut linear = Linear::new(by.width());
        linear.add(self, term, by);
        linear.build(self)
    }

    /// A product is either a constant times one term, or has no constant factor.
    pub(super) fn product(&self, terms: &[Term]) -> Term {
        let width = self.width(terms[0]);
        if width == 1 {
            return self.all(terms.iter().copied());
        }
        let mut factors = Args::new();
        let mut coefficient = ApInt::new(width, 1);
        let mut pending = Args::from(terms);
        while let Some(term) = pending.pop() {
            let node = self.node(term);
            match node.kind {
                Kind::Const(value) => coefficient = coefficient.mul(&value),
                Kind::Mul if node.args.len() < MAX_FACTORS => pending.extend(node.args),
                _ => factors.push(term),
            }
        }
        factors.sort_unstable();
        match factors.as_slice() {
            [] => self.constant(coefficient),
            [factor] => self.scale(*factor, &coefficient),
            _ => self.scale(self.raw(Kind::Mul, width, &factors), &coefficient),
        }
    }

    /// Two terms that are equal exactly when `a` and `b` are, with shared summands cancelled and the constant on
    /// the right.
    pub(super) fn balance(&self, a: Term, b: Term) -> (Term, Term) {
        let width = self.width(a);
        let mut difference = Linear::new(width);
        difference.add(self, a, &ApInt::new(width, 1));
        difference.add(self, b, &ApInt::ones(width));
        difference.terms.retain(|summand| !summand.coefficient.is_zero());
        let flip = difference.terms.first().is_some_and(|summand| summand.coefficient.is_negative());
        let oriented = |value: ApInt| if flip { value.neg() } else { value };
        let mut left = Linear::new(width);
        let mut right = Linear::new(width);
        right.constant = oriented(difference.constant).neg();
        for Summand { term, coefficient } in difference.terms {
            match oriented(coefficient) {
                negative if negative.is_negative() && !left.terms.is_empty() => {
                    right.terms.push(Summand { term, coefficient: negative.neg() })
                }
                positive => left.terms.push(Summand { term, coefficient: positive }),
            }
        }
        (left.build(self), right.build(self))
    }

    /// `distance < size`, unsigned. For the bytes of nearby accesses, whose distances differ by small constants, this
    /// is one shared wide comparison and a narrow one each.
    pub fn within(&self, distance: Term, size: Term) -> Term {
        const NEAR: u64 = 256;
        const NARROW_BITS: u32 = 11;
        let width = self.width(distance);
        let mut linear = Linear::new(width);
        linear.add(self, distance, &ApInt::new(width, 1));
        let constant = std::mem::replace(&mut linear.constant, ApInt::zero(width));
        let small = |value: Option<u64>| value.is_some_and(|value| value <= NEAR);
        if width <= 2 * NARROW_BITS
            || linear.terms.is_empty()
            || !small(constant.abs().to_u64())
            || !(small(self.value_u64(size)) || self.active_bits(size) <= 8)
        {
            return self.ult(distance, size);
        }
        let flip = linear.terms[0].coefficient.is_negative();
        let variable = linear.build(self);
        let variable = if flip { self.neg(variable) } else { variable };
        let near = self.ult(self.add(variable, self.int(width, 2 * NEAR)), self.int(width, 4 * NEAR + 1));
        self.and(near, self.ult(self.extract(distance, 0, NARROW_BITS), self.extract(size, 0, NARROW_BITS)))
    }

    /// `a == b`, spelled to share work with `within`.
    pub fn coincide(&self, a: Term, b: Term) -> Term {
        let plain = self.eq(a, b);
        if self.is_const(plain) || self.width(a) < 32 {
            plain
        } else {
            self.within(self.sub(a, b), self.int(self.width(a), 1))
        }
    }

    pub fn divide(&self, kind: Kind, a: Term, b: Term) -> Term {
        let width = self.width(a);
        if let Some(folded) = self.folded(&kind, width, &[a, b]) {
            return folded;
        }
        let divisor = self.value(b);
        let power = divisor.as_ref().filter(|value| value.count_ones() == 1).map(ApInt::trailing_zeros);
        let positive = divisor.is_some_and(|value| !value.is_zero() && !value.is_negative());
        match (&kind, power) {
            (Kind::UDiv, Some(power)) => self.shift(Kind::LShr, a, self.int(width, power.into())),
            (Kind::URem, Some(power)) => self.and(a, self.constant(ApInt::ones(width).shl_by(power).not())),
            (Kind::SDiv, _) if positive && self.active_bits(a) < width => self.divide(Kind::UDiv, a, b),
            (Kind::SRem, _) if positive && self.active_bits(a) < width => self.divide(Kind::URem, a, b),
            _ => self.raw(kind, width, &[a, b]),
        }
    }

    /// Whether `term`, as a signed number, lies outside `low..=high`.
    fn outside(&self, term: Term, low: ApInt, high: ApInt) -> Term {
        self.or(self.slt(term, self.constant(low)), self.slt(self.constant(high), term))
    }

    pub fn add_overflows(&self, signedness: Signedness, a: Term, b: Term) -> Term {
        let (a, b) = if self.is_const(a) || (!self.is_const(b) && b < a) { (b, a) } else { (a, b) };
        let width = self.width(a);
        let min = ApInt::signed_min(width);
        let max = ApInt::signed_max(width);
        match (self.value(b), signedness) {
            (Some(addend), Unsigned) => self.ult(self.constant(addend.not()), a),
            (Some(addend), Signed) if addend.is_negative() => self.outside(a, min.sub(&addend), max),
            (Some(addend), Signed) => self.outside(a, min, max.sub(&addend)),
            _ if self.active_bits(a).max(self.active_bits(b)) + signedness.sign_bits() < width => FALSE,
            (None, Unsigned) => self.ult(self.add(a, b), a),
            (None, Signed) => {
                let sum = self.sign(self.add(a, b));
                self.and(self.xor(sum, self.sign(a)), self.xor(sum, self.sign(b)))
            }
        }
    }

    pub fn sub_overflows(&self, signedness: Signedness, a: Term, b: Term) -> Term {
        if !signedness.is_signed() {
            return self.ult(a, b);
        }
        if self.value(b).is_some_and(|value| value != ApInt::signed_min(value.width())) {
            return self.add_overflows(Signed, a, self.neg(b));
        }
        self.and(self.xor(self.sign(a), self.sign(b)), self.xor(self.sign(a), self.sign(self.sub(a, b))))
    }

    pub fn mul_overflows(&self, signedness: Signedness, a: Term, b: Term) -> Term {
        let kind = Kind::MulOverflows(signedness);
        if let Some(folded) = self.folded(&kind, 1, &[a, b]) {
            return folded;
        }
        let (a, b) = if self.is_const(a) { (b, a) } else { (a, b) };
        let width = self.width(a);
        let min = ApInt::signed_min(width);
        let max = ApInt::signed_max(width);
        let signed_bits = |term: Term| match self.args_if(term, &Kind::SExt) {
            Some(args) => self.width(args[0]),
            None => self.value(term).map_or(self.active_bits(term), |value| value.abs().active_bits()) + 1,
        };
        let bits = |term: Term| if signedness.is_signed() { signed_bits(term) } else { self.active_bits(term) };
        match self.value(b) {
            _ if bits(a) + bits(b) <= width => FALSE,
            Some(factor) if factor.is_zero() => FALSE,
            Some(factor) if !signedness.is_signed() => self.ult(self.constant(ApInt::ones(width).udiv(&factor)), a),
            Some(factor) if factor.is_ones() => self.eq(a, self.constant(min)),
            Some(factor) if factor.is_negative() => self.outside(a, max.sdiv(&factor), min.sdiv(&factor)),
            Some(factor) => self.outside(a, min.sdiv(&factor), max.sdiv(&factor)),
            None => self.raw(kind, 1, &[a.min(b), a.max(b)]),
        }
    }
}
