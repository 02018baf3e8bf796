//! Intervals of whole numbers.

use std::ops::Add;

/// The numbers from `low` to `high`, both included. They stand for their remainders at some width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub low: i128,
    pub high: i128,
}

impl Span {
    pub fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    /// The distance between the ends.
    pub fn length(self) -> i128 {
        self.high - self.low
    }

    /// `change` must keep the order.
    pub fn map(self, change: impl Fn(i128) -> i128) -> Self {
        Self::new(change(self.low), change(self.high))
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// From the start of the first of some spans in order to the end of the last.
    pub fn around(spans: &[Self]) -> Option<Self> {
        Some(Self::new(spans.first()?.low, spans.last()?.high))
    }

    /// `None` if that is too large to work with.
    pub fn scaled(self, factor: i128) -> Option<Self> {
        let a = self.low.checked_mul(factor)?;
        let b = self.high.checked_mul(factor)?;
        (a.unsigned_abs().max(b.unsigned_abs()) < 1 << 100).then_some(Self::new(a.min(b), a.max(b)))
    }
}

impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }
}
