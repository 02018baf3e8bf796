//! Intervals of whole numbers.

use std::ops::{Add, Sub};

/// The numbers from `low` to `high`, both included. They stand for their remainders at some width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span<W = i128> {
    pub low: W,
    pub high: W,
}

impl<W: Clone + Ord + Sub<Output = W>> Span<W> {
    pub fn new(low: W, high: W) -> Self {
        Self { low, high }
    }

    pub fn point(value: W) -> Self {
        Self::new(value.clone(), value)
    }

    /// The distance between the ends.
    pub fn length(&self) -> W {
        self.high.clone() - self.low.clone()
    }

    /// `change` must keep the order.
    pub fn map<V>(self, change: impl Fn(W) -> V) -> Span<V> {
        Span { low: change(self.low), high: change(self.high) }
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }
}

impl Span {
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
