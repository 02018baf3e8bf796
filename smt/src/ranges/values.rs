//! The values that a word may have: a few ranges, and bits that are known.

use smallvec::{SmallVec, smallvec};

/// Nothing is tracked of wider terms, so that sums of bounds fit an `i128`.
pub const MAX_BITS: u32 = 64;
const MAX_RANGES: usize = 4;

/// Whole numbers from the first to the second, which stand for their remainders.
pub type Span = (i128, i128);
type Ranges = SmallVec<[(u64, u64); 2]>;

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
        Self { width, ranges: smallvec![(0, mask(width))], zeros: 0, ones: 0 }
    }

    pub fn exactly(width: u32, value: u64) -> Self {
        Self { width, ranges: smallvec![(value, value)], zeros: !value & mask(width), ones: value }
    }

    pub fn span(width: u32, span: Span) -> Self {
        Self::spans(width, [span])
    }

    pub fn spans(width: u32, spans: impl IntoIterator<Item = Span>) -> Self {
        let (top, mut ranges) = (mask(width), Ranges::new());
        for (low, high) in spans.into_iter().filter(|(low, high)| low <= high) {
            if high.checked_sub(low).is_none_or(|length| length >= top.into()) {
                return Self::all(width);
            }
            match (low as u64 & top, high as u64 & top) {
                (low, high) if low <= high => ranges.push((low, high)),
                (low, high) => ranges.extend([(0, high), (low, top)]),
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
        let (top, aligned) = (mask(self.width), mask((self.zeros | self.ones).trailing_ones()));
        self.ranges.sort_unstable();
        let mut ranges = Ranges::new();
        for &(low, high) in self.ranges.iter().filter(|_| self.zeros & self.ones == 0) {
            let (low, high) = (low.max(self.ones), high.min(!self.zeros & top));
            let low = low.checked_add(self.ones.wrapping_sub(low) & aligned);
            let high = high.checked_sub(high.wrapping_sub(self.ones) & aligned);
            let Some((low, high)) = low.zip(high).filter(|(low, high)| low <= high) else { continue };
            match ranges.last_mut() {
                Some(last) if low.saturating_sub(1) <= last.1 => last.1 = last.1.max(high),
                _ => ranges.push((low, high)),
            }
        }
        while ranges.len() > MAX_RANGES {
            let narrowest = (1..ranges.len()).min_by_key(|&at| ranges[at].0 - ranges[at - 1].1).unwrap_or(1);
            ranges[narrowest - 1].1 = ranges.remove(narrowest).1;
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
        self.ranges[..] == [(0, mask(self.width))] && self.zeros | self.ones == 0
    }

    pub fn least(&self) -> u64 {
        self.ranges.first().map_or(0, |range| range.0)
    }

    pub fn greatest(&self) -> u64 {
        self.ranges.last().map_or(0, |range| range.1)
    }

    pub fn single(&self) -> Option<u64> {
        (!self.is_empty() && self.least() == self.greatest()).then(|| self.least())
    }

    pub fn contains(&self, value: u64) -> bool {
        let is_in_range = self.ranges.iter().any(|&(low, high)| (low..=high).contains(&value));
        is_in_range && value & self.zeros == 0 && !value & self.ones == 0
    }

    /// All of them, if there are at most so many.
    pub fn listed(&self, most: usize) -> Option<Vec<u64>> {
        let free = mask(self.width) & !(self.zeros | self.ones);
        let length: u128 = self.ranges.iter().map(|&(low, high)| u128::from(high - low) + 1).sum();
        let mut values: Vec<u64> = if length <= 4 * most as u128 {
            self.ranges.iter().flat_map(|&(low, high)| low..=high).collect()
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
        self.ranges.iter().map(|&(low, high)| (low.into(), high.into()))
    }

    /// The least and the greatest, as signed or unsigned numbers.
    pub fn bounds(&self, signed: bool) -> Span {
        let start = if signed { -self.modulus() / 2 } else { 0 };
        let parts = self.among((start, start + self.modulus() - 1));
        parts.first().zip(parts.last()).map_or((0, 0), |(first, last)| (first.0, last.1))
    }

    /// The shortest span that has them all, which may start below zero.
    pub fn hull(&self) -> Span {
        let spans: SmallVec<[Span; 4]> = self.each_span().collect();
        let around = spans.windows(2).map(|two| (two[1].0 - self.modulus(), two[0].1));
        [self.bounds(false)].into_iter().chain(around).min_by_key(|(low, high)| high - low).unwrap_or((0, 0))
    }

    /// The parts of a span that stand for these values, in order. It takes a step for each time that the span wraps.
    pub fn among(&self, (low, high): Span) -> SmallVec<[Span; 4]> {
        let starts = (low >> self.width..=high >> self.width).map(|turn| turn << self.width);
        let parts = starts.flat_map(|start| self.each_span().map(move |part| (start + part.0, start + part.1)));
        parts.map(|part| (part.0.max(low), part.1.min(high))).filter(|part| part.0 <= part.1).collect()
    }

    /// The first value in a range from `start` upwards, going round at the top.
    pub fn next_from(&self, start: u64) -> u64 {
        self.ranges.iter().find(|range| start <= range.1).map_or(self.least(), |range| range.0.max(start))
    }

    pub fn meet(&self, other: &Self) -> Self {
        if other.is_all() {
            return self.clone();
        }
        let pairs = self.ranges.iter().flat_map(|a| other.ranges.iter().map(|b| (a.0.max(b.0), a.1.min(b.1))));
        let ranges = pairs.filter(|(low, high)| low <= high).collect();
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
        let flipped = self.ranges.iter().rev().map(|&(low, high)| (!high & mask(self.width), !low & mask(self.width)));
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
        let moved = self.each_span().map(|(low, high)| (low + i128::from(addend), high + i128::from(addend)));
        Self::spans(self.width, moved).with_low_bits(count, low.wrapping_add(addend))
    }
}

/// A span times a number, unless that is too large to work with.
pub fn scaled((low, high): Span, factor: i128) -> Option<Span> {
    let (a, b) = (low.checked_mul(factor)?, high.checked_mul(factor)?);
    (a.unsigned_abs().max(b.unsigned_abs()) < 1 << 100).then_some((a.min(b), a.max(b)))
}
