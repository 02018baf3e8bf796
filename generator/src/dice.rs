//! Choices that cannot fail. Most take one byte, so that a fuzzer's small mutation is a small change. Once the
//! bytes run out every choice is the first one and every chance is missed, which keeps the rest simple.

use arbitrary::Unstructured;
use std::cell::Cell;

pub struct Dice<'a> {
    bytes: &'a [u8],
    used: Cell<usize>,
}

impl Dice<'_> {
    /// Runs `choose`, and removes from `input` the bytes that it used.
    pub fn roll<T>(input: &mut Unstructured, choose: impl FnOnce(&Dice) -> T) -> T {
        let dice = Dice { bytes: input.peek_bytes(input.len()).unwrap_or_default(), used: Cell::new(0) };
        let result = choose(&dice);
        *input = Unstructured::new(&dice.bytes[dice.used.get()..]);
        result
    }

    fn byte(&self) -> u8 {
        let Some(&byte) = self.bytes.get(self.used.get()) else { return 0 };
        self.used.set(self.used.get() + 1);
        byte
    }

    /// A number of `count` bits, at most 128.
    pub fn bits(&self, count: u32) -> u128 {
        let value = (0..count.div_ceil(8)).fold(0, |value, _| value << 8 | u128::from(self.byte()));
        value & u128::MAX.checked_shr(128 - count).unwrap_or(0)
    }

    /// A number below `limit`, or 0 if there is none.
    pub fn below(&self, limit: u32) -> u32 {
        let bits = match limit {
            0 | 1 => return 0,
            2..=64 => 8,
            65..=16384 => 16,
            _ => 32,
        };
        ((self.bits(bits) * u128::from(limit)) >> bits) as u32
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&self, low: u32, high: u32) -> u32 {
        low + self.below(high.saturating_sub(low) + 1)
    }

    pub fn chance(&self, percent: u32) -> bool {
        percent > 0 && self.bits(8) as u32 * 100 / 256 + percent >= 100
    }

    /// One of `choices`, which must not be empty.
    pub fn pick<T: Copy>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    pub fn any<T>(&self, mut choices: impl Iterator<Item = T> + Clone) -> Option<T> {
        choices.nth(self.below(choices.clone().count() as u32) as usize)
    }

    /// Like `any`, but later choices are likelier.
    pub fn recent<T>(&self, mut choices: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = choices.clone().count() as u32;
        choices.nth(self.below(count).max(self.below(count)) as usize)
    }

    /// One of `choices` in proportion to its weight, unless none has any.
    pub fn weighted_any<T>(&self, mut choices: impl Iterator<Item = (u32, T)> + Clone) -> Option<T> {
        let mut point = self.below(choices.clone().map(|(weight, _)| weight).sum());
        choices.find_map(|(weight, choice)| match point.checked_sub(weight) {
            Some(rest) => {
                point = rest;
                None
            }
            None => Some(choice),
        })
    }

    pub fn weighted<T: Copy>(&self, choices: &[(u32, T)]) -> T {
        self.weighted_any(choices.iter().copied()).unwrap_or(choices[0].1)
    }

    /// Two numbers whose sum is `total`.
    pub fn split(&self, total: u32) -> (u32, u32) {
        let first = self.between(0, total);
        (first, total - first)
    }

    /// The pair, swapped with the given chance.
    pub fn swap<T>(&self, percent: u32, first: T, second: T) -> (T, T) {
        if self.chance(percent) { (second, first) } else { (first, second) }
    }
}
