//! Linear forms, over machine words for the simplex or over numbers of any size for Z3.

use crate::ranges::{self, Span};
use gepard_apint::ApInt;
use num_bigint::BigInt;
use num_integer::Integer;
use smallvec::SmallVec;
use std::ops::{Neg, Shl};

pub type Variable = usize;

pub trait Whole: Clone + Integer + From<i128> + TryInto<i128> + Neg<Output = Self> + Shl<u32, Output = Self> {
    /// The widest word that is read as such a number.
    const MAX_BITS: u32;

    fn signed(value: &ApInt) -> Option<Self>;

    /// `self + factor * other`, unless that is too large to work with.
    fn plus(&self, factor: &Self, other: &Self) -> Option<Self>;

    fn unsigned(value: &ApInt) -> Option<Self> {
        Self::signed(&value.zext(value.width() + 1))
    }

    fn power(exponent: u32) -> Self {
        Self::one() << exponent
    }
}

impl Whole for i128 {
    const MAX_BITS: u32 = ranges::MAX_BITS;

    fn signed(value: &ApInt) -> Option<Self> {
        value.to_i128()
    }

    fn plus(&self, factor: &Self, other: &Self) -> Option<Self> {
        self.checked_add(other.checked_mul(*factor)?).filter(|sum| sum.unsigned_abs() < 1 << 110)
    }
}

impl Whole for BigInt {
    /// Z3 does not count the length of its numbers.
    const MAX_BITS: u32 = 1024;

    fn signed(value: &ApInt) -> Option<Self> {
        Some(value.to_signed())
    }

    fn plus(&self, factor: &Self, other: &Self) -> Option<Self> {
        Some(self + factor * other).filter(|sum| sum.bits() <= (2 * Self::MAX_BITS).into())
    }
}

/// A constant plus multiples of variables, which are in order.
#[derive(Clone)]
pub struct Form<W> {
    pub constant: W,
    pub parts: SmallVec<[(Variable, W); 4]>,
}

impl<W: Whole> Form<W> {
    pub fn number(constant: W) -> Self {
        Self { constant, parts: SmallVec::new() }
    }

    pub fn variable(variable: Variable) -> Self {
        Self { constant: W::zero(), parts: SmallVec::from_iter([(variable, W::one())]) }
    }

    /// `self + factor * other`, unless a number grows too large.
    pub fn plus(mut self, factor: &W, other: &Self) -> Option<Self> {
        self.constant = self.constant.plus(factor, &other.constant)?;
        for (variable, by) in &other.parts {
            match self.parts.binary_search_by_key(variable, |&(own, _)| own) {
                Ok(at) => self.parts[at].1 = self.parts[at].1.plus(factor, by)?,
                Err(at) => self.parts.insert(at, (*variable, W::zero().plus(factor, by)?)),
            }
        }
        self.parts.retain(|(_, by)| !by.is_zero());
        Some(self)
    }
}

/// A whole number whose low bits are those of a word.
#[derive(Clone)]
pub struct Number<W> {
    pub form: Form<W>,
    pub span: Span<W>,
}

impl<W: Whole> Number<W> {
    pub fn exactly(value: W) -> Self {
        Self { form: Form::number(value.clone()), span: Span::point(value) }
    }

    pub fn times(&self, factor: W) -> Option<Self> {
        Self::exactly(W::zero()).plus(factor, self)
    }

    pub fn minus(self, other: &Self) -> Option<Self> {
        self.plus(-W::one(), other)
    }

    /// `self + factor * other`, unless a number grows too large.
    pub fn plus(self, factor: W, other: &Self) -> Option<Self> {
        let Span { low, high } = &other.span;
        let [to_low, to_high] = if factor < W::zero() { [high, low] } else { [low, high] };
        let span = Span::new(self.span.low.plus(&factor, to_low)?, self.span.high.plus(&factor, to_high)?);
        Some(Self { form: self.form.plus(&factor, &other.form)?, span })
    }
}
