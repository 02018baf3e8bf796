//! The values that a word may have: a few ranges, and bits that are known.

use super::span::Span;
use crate::term::Signedness;
use crate::term::Signedness::Unsigned;
use smallvec::{SmallVec, smallvec};

/// Nothing is tracked of wider terms, so that sums of bounds fit an `i128`.
pub const MAX_BITS: u32 = 64;
const MAX_RANGES: usize = 4;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Range {
    low: u64,
    high: u64,
}

type Ranges = SmallVec<[Range; 2]>;

#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    width: u32,
    /// Unsigned, in order, and with gaps between them.
    ranges: Ranges,
    pub zeros: u64,
    pub ones: u64,
}

pub fn mask(bits: u32) -> u64 {
    u64::MAX.checked_shr(64 - bits.min(64)).unwrap_or(0)
}

impl Values {
    pub fn all(width: u32) -> Self {
        Self { width, ranges: smallvec![Range { low: 0, high: mask(width) }], zeros: 0, ones: 0 }
    }

    pub fn exactly(width: u32, value: u64) -> Self {
        Self { width, ranges: smallvec![Range { low: value, high: value }], zeros: !value & mask(width), ones: value }
    }

    pub fn span(width: u32, span: Span) -> Self {
        Self::spans(width, [span])
    }

    pub fn spans(width: u32, spans: impl IntoIterator<Item = Span>) -> Self {
        let (top, mut ranges) = (mask(width), Ranges::new());
        for Span { low, high } in spans.into_iter().filter(|span| span.low <= span.high) {
            if high.checked_sub(low).is_none_or(|length| length >= top.into()) {
                return Self::all(width);
            }
            match (low as u64 & top, high as u64 & top) {
                (low, high) if low <= high => ranges.push(Range { low, high }),
                (low, high) => ranges.extend([Range { low: 0, high }, Range { low, high: top }]),
            }
        }
        Self { width, ranges, zeros: 0, ones: 0 }.tidied()
    }

    pub fn with_bits(mut self, zeros: u64, ones: u64) -> Self {
        let known = (self.zeros | zeros & mask(self.width), self.ones | ones & mask(self.width));
        if known == (self.zeros, self.ones) {
            return self;
        }
        (self.zeros, self.ones) = known;
        self.tidied()
    }

    /// Sorts and joins the ranges, and lets ranges and bits each learn from the other.
    fn tidied(mut self) -> Self {
        let top = mask(self.width);
        let aligned = mask((self.zeros | self.ones).trailing_ones());
        self.ranges.sort_unstable();
        let mut ranges = Ranges::new();
        for &Range { low, high } in self.ranges.iter().filter(|_| self.zeros & self.ones == 0) {
            let low = low.max(self.ones);
            let high = high.min(!self.zeros & top);
            let low = low.checked_add(self.ones.wrapping_sub(low) & aligned);
            let high = high.checked_sub(high.wrapping_sub(self.ones) & aligned);
            let Some((low, high)) = low.zip(high).filter(|(low, high)| low <= high) else { continue };
            match ranges.last_mut() {
                Some(last) if low.saturating_sub(1) <= last.high => last.high = last.high.max(high),
                _ => ranges.push(Range { low, high }),
            }
        }
        while ranges.len() > MAX_RANGES {
            let narrowest = (1..ranges.len()).min_by_key(|&at| ranges[at].low - ranges[at - 1].high).unwrap_or(1);
            ranges[narrowest - 1].high = ranges.remove(narrowest).high;
        }
        self.ranges = ranges;
        if !self.is_empty() {
            let fixed = top & !mask(64 - (self.least() ^ self.greatest()).leading_zeros());
            self.zeros |= fixed & !self.least();
            self.ones |= fixed & self.least();
        }
        if self.zeros & self.ones != 0 {
            self.ranges.clear();
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    pub fn is_all(&self) -> bool {
        self.ranges[..] == [Range { low: 0, high: mask(self.width) }] && self.zeros | self.ones == 0
    }

    pub fn least(&self) -> u64 {
        self.ranges.first().map_or(0, |range| range.low)
    }

    pub fn greatest(&self) -> u64 {
        self.ranges.last().map_or(0, |range| range.high)
    }

    pub fn single(&self) -> Option<u64> {
        (!self.is_empty() && self.least() == self.greatest()).then(|| self.least())
    }

    pub fn contains(&self, value: u64) -> bool {
        let is_in_range = self.ranges.iter().any(|&Range { low, high }| (low..=high).contains(&value));
        is_in_range && value & self.zeros == 0 && !value & self.ones == 0
    }

    /// All of them, if there are at most so many.
    pub fn listed(&self, most: usize) -> Option<Vec<u64>> {
        let free = mask(self.width) & !(self.zeros | self.ones);
        let length: u128 = self.ranges.iter().map(|&Range { low, high }| u128::from(high - low) + 1).sum();
        let mut values: Vec<u64> = if length <= 4 * most as u128 {
            self.ranges.iter().flat_map(|&Range { low, high }| low..=high).collect()
        } else if 1_u128 << free.count_ones() <= 4 * most as u128 {
            let subsets = std::iter::successors(Some(free), |&subset| (subset != 0).then(|| (subset - 1) & free));
            subsets.map(|subset| subset | self.ones).collect()
        } else {
            return None;
        };
        values.retain(|&value| self.contains(value));
        (values.len() <= most).then_some(values)
    }

    pub fn modulus(&self) -> i128 {
        1 << self.width
    }

    pub fn each_span(&self) -> impl Iterator<Item = Span> {
        self.ranges.iter().map(|&Range { low, high }| Span::new(low.into(), high.into()))
    }

    /// The least and the greatest, as signed or unsigned numbers.
    pub fn bounds(&self, signedness: Signedness) -> Span {
        let start = if signedness.is_signed() { -self.modulus() / 2 } else { 0 };
        let parts = self.among(Span::new(start, start + self.modulus() - 1));
        Span::around(&parts).unwrap_or(Span::point(0))
    }

    /// The shortest span that has them all, which may start below zero.
    pub fn hull(&self) -> Span {
        let spans: SmallVec<[Span; 4]> = self.each_span().collect();
        let around = spans.windows(2).map(|two| Span::new(two[1].low - self.modulus(), two[0].high));
        [self.bounds(Unsigned)].into_iter().chain(around).min_by_key(|span| span.length()).unwrap_or(Span::point(0))
    }

    /// The parts of a span that stand for these values, in order. It takes a step for each time that the span wraps.
    pub fn among(&self, span: Span) -> SmallVec<[Span; 4]> {
        let starts = (span.low >> self.width..=span.high >> self.width).map(|turn| turn << self.width);
        let parts = starts.flat_map(|start| self.each_span().map(move |part| part + Span::point(start)));
        parts.map(|part| part.meet(span)).filter(|part| part.low <= part.high).collect()
    }

    /// The first value in a range from `start` upwards, going round at the top.
    pub fn next_from(&self, start: u64) -> u64 {
        self.ranges.iter().find(|range| start <= range.high).map_or(self.least(), |range| range.low.max(start))
    }

    pub fn meet(&self, other: &Self) -> Self {
        if other.is_all() {
            return self.clone();
        }
        let pairs = self
            .ranges
            .iter()
            .flat_map(|a| other.ranges.iter().map(|b| Range { low: a.low.max(b.low), high: a.high.min(b.high) }));
        let ranges = pairs.filter(|range| range.low <= range.high).collect();
        Self { width: self.width, ranges, zeros: self.zeros | other.zeros, ones: self.ones | other.ones }.tidied()
    }

    pub fn join(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other.clone() } else { self.clone() };
        }
        let ranges = self.ranges.iter().chain(&other.ranges).copied().collect();
        Self { width: self.width, ranges, zeros: self.zeros & other.zeros, ones: self.ones & other.ones }.tidied()
    }

    pub fn not(&self) -> Self {
        let flipped = self
            .ranges
            .iter()
            .rev()
            .map(|&Range { low, high }| Range { low: !high & mask(self.width), high: !low & mask(self.width) });
        Self { width: self.width, ranges: flipped.collect(), zeros: self.ones, ones: self.zeros }
    }

    /// The low bits that are known without a gap: how many, and their value.
    pub fn low_bits(&self) -> (u32, u64) {
        let count = (self.zeros | self.ones).trailing_ones();
        (count, self.ones & mask(count))
    }

    pub fn with_low_bits(self, count: u32, value: u64) -> Self {
        self.with_bits(!value & mask(count), value & mask(count))
    }

    pub fn plus(&self, addend: u64) -> Self {
        if addend & mask(self.width) == 0 || self.is_all() {
            return self.clone();
        }
        let (count, low) = self.low_bits();
        let moved = self.each_span().map(|span| span + Span::point(addend.into()));
        Self::spans(self.width, moved).with_low_bits(count, low.wrapping_add(addend))
    }
}
