//! Circuits that take one bit of each value at a time, and a search of all the states that they can reach.

use rustc_hash::FxHashSet;
use std::ops::Not;

const MOST_INPUTS: usize = 12;
/// In evaluations of a gate on 64 choices of the inputs.
const BUDGET: usize = 6_000_000;

/// A gate's number, doubled, and one more for its negation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Wire(usize);

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

enum Gate {
    Zero,
    Input(usize),
    Latch(usize),
    And(Wire, Wire),
    Xor(Wire, Wire),
}

struct Latch {
    /// `None` if it may start either way.
    first: Option<bool>,
    next: Wire,
}

pub(super) struct Circuit {
    gates: Vec<Gate>,
    latches: Vec<Latch>,
    inputs: usize,
}

impl Circuit {
    pub const ZERO: Wire = Wire(0);

    pub fn new() -> Self {
        Self { gates: vec![Gate::Zero], latches: Vec::new(), inputs: 0 }
    }

    fn add(&mut self, gate: Gate) -> Wire {
        self.gates.push(gate);
        Wire(2 * (self.gates.len() - 1))
    }

    /// Any bit at each step.
    pub fn input(&mut self) -> Wire {
        self.inputs += 1;
        self.add(Gate::Input(self.inputs - 1))
    }

    /// A bit of state. `next` makes its next value from its present one.
    pub fn latch(&mut self, first: Option<bool>, next: impl FnOnce(&mut Self, Wire) -> Wire) -> Wire {
        let position = self.latches.len();
        self.latches.push(Latch { first, next: Self::ZERO });
        let now = self.add(Gate::Latch(position));
        self.latches[position].next = next(self, now);
        now
    }

    /// Any bit, the same at each step.
    pub fn guess(&mut self) -> Wire {
        self.latch(None, |_, now| now)
    }

    /// What it was a step ago, and at first 0.
    pub fn delay(&mut self, wire: Wire) -> Wire {
        self.latch(Some(false), |_, _| wire)
    }

    /// Whether it was 1 at some earlier step.
    pub fn ever(&mut self, wire: Wire) -> Wire {
        self.latch(Some(false), |circuit, now| circuit.or(now, wire))
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        self.add(Gate::And(a, b))
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        self.add(Gate::Xor(a, b))
    }

    pub fn choose(&mut self, condition: Wire, then: Wire, otherwise: Wire) -> Wire {
        let (then, otherwise) = (self.and(condition, then), self.and(!condition, otherwise));
        self.or(then, otherwise)
    }

    /// Whether `bad` is ever 1 in a run in which `allowed` is 1 all along. `None` if that takes too long to tell.
    pub fn reaches(&self, bad: Wire, allowed: Wire) -> Option<bool> {
        let free = self.latches.iter().filter(|latch| latch.first.is_none()).count();
        if self.inputs.max(free) > MOST_INPUTS || self.latches.len() > u128::BITS as usize {
            return None;
        }
        let mut pending = vec![0_u128];
        for (position, latch) in self.latches.iter().enumerate() {
            let bits = [false, true].into_iter().filter(|&bit| latch.first.is_none_or(|first| first == bit));
            pending =
                bits.flat_map(|bit| pending.iter().map(move |state| state | u128::from(bit) << position)).collect();
        }
        let mut seen: FxHashSet<u128> = pending.iter().copied().collect();
        let (mut values, mut work) = (vec![0_u64; self.gates.len()], 0);
        // Each of the first six inputs has its own pattern within a word.
        let patterns: Vec<u64> =
            (0..6).map(|input| (0..64).fold(0, |word, lane| word | (lane >> input & 1) << lane)).collect();
        while let Some(state) = pending.pop() {
            for rest in 0..1_u128 << self.inputs.saturating_sub(6) {
                let read = |values: &[u64], wire: Wire| values[wire.0 / 2] ^ (wire.0 as u64 & 1).wrapping_neg();
                let spread = |bits: u128, position: usize| ((bits >> position) as u64 & 1).wrapping_neg();
                for (position, gate) in self.gates.iter().enumerate() {
                    values[position] = match *gate {
                        Gate::Zero => 0,
                        Gate::Input(input) => patterns.get(input).copied().unwrap_or_else(|| spread(rest, input - 6)),
                        Gate::Latch(latch) => spread(state, latch),
                        Gate::And(a, b) => read(&values, a) & read(&values, b),
                        Gate::Xor(a, b) => read(&values, a) ^ read(&values, b),
                    };
                }
                let mut lanes = read(&values, allowed);
                work += self.gates.len();
                if read(&values, bad) & lanes != 0 || work > BUDGET {
                    return (work <= BUDGET).then_some(true);
                }
                while lanes != 0 {
                    let (lane, mut next, mut alike) = (lanes.trailing_zeros(), 0, u64::MAX);
                    for (position, latch) in self.latches.iter().enumerate() {
                        let word = read(&values, latch.next);
                        next |= u128::from(word >> lane & 1) << position;
                        alike &= !(word ^ (word >> lane & 1).wrapping_neg());
                    }
                    (lanes, work) = (lanes & !alike, work + self.latches.len());
                    pending.extend(seen.insert(next).then_some(next));
                }
            }
        }
        Some(false)
    }
}
