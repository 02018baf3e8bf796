//! Binary decision diagrams with complemented edges, and a limit on their work.

use crate::circuit::Logic;
use rustc_hash::FxHashMap;

/// A Boolean function. The lowest bit says whether the node's function is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(u32);

pub const ZERO: Bit = Bit(0);
pub const ONE: Bit = Bit(1);

/// A variable's place in the order. Lower levels are nearer the root.
pub type Level = u32;

impl std::ops::Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Bit {
    fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    level: Level,
    /// The function where the variable is 0, which is never negated.
    low: Bit,
    high: Bit,
}

pub struct Diagrams {
    nodes: Vec<Node>,
    unique: FxHashMap<Node, Bit>,
    computed: FxHashMap<[Bit; 3], Bit>,
    pub steps: u64,
    limit: u64,
}

impl Diagrams {
    pub fn new(limit: u64) -> Self {
        let unique = FxHashMap::default();
        let computed = FxHashMap::default();
        Self { nodes: vec![Node { level: Level::MAX, low: ZERO, high: ZERO }], unique, computed, steps: 0, limit }
    }

    /// From then on, results mean nothing.
    pub fn is_exhausted(&self) -> bool {
        self.steps > self.limit
    }

    pub fn variable(&mut self, level: Level) -> Bit {
        self.steps += 1;
        self.node(level, ZERO, ONE)
    }

    fn node(&mut self, level: Level, low: Bit, high: Bit) -> Bit {
        if low == high {
            return low;
        }
        let node = Node { level, low: low.negated_if(low.is_negated()), high: high.negated_if(low.is_negated()) };
        let found = *self.unique.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Bit((self.nodes.len() as u32 - 1) << 1)
        });
        found.negated_if(low.is_negated())
    }

    /// Of the first variable that it depends on.
    pub fn level(&self, bit: Bit) -> Level {
        self.nodes[bit.0 as usize >> 1].level
    }

    /// The function where a variable is 0 and where it is 1. It must not depend on a variable above that one.
    pub fn branches(&self, bit: Bit, level: Level) -> [Bit; 2] {
        let Node { level: own, low, high } = self.nodes[bit.0 as usize >> 1];
        if own == level { [low, high].map(|branch| branch.negated_if(bit.is_negated())) } else { [bit; 2] }
    }

    fn ite(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        let (condition, then, otherwise) =
            if condition.is_negated() { (!condition, otherwise, then) } else { (condition, then, otherwise) };
        let given = |arm: Bit, holds: Bit| {
            if arm.0 >> 1 == condition.0 >> 1 { holds.negated_if(arm != condition) } else { arm }
        };
        if condition == ZERO {
            return otherwise;
        }
        let then = given(then, ONE);
        let otherwise = given(otherwise, ZERO);
        match (then, otherwise) {
            _ if then == otherwise => return then,
            (ONE, ZERO) => return condition,
            (ZERO, ONE) => return !condition,
            _ if self.is_exhausted() => return ZERO,
            _ => {}
        }
        let negate = then.is_negated();
        let key = [condition, then.negated_if(negate), otherwise.negated_if(negate)];
        if let Some(known) = self.computed.get(&key) {
            return known.negated_if(negate);
        }
        self.steps += 1;
        let level = key.iter().fold(Level::MAX, |level, &bit| level.min(self.level(bit)));
        let [condition, then, otherwise] = key.map(|bit| self.branches(bit, level));
        let low = self.ite(condition[0], then[0], otherwise[0]);
        let high = self.ite(condition[1], then[1], otherwise[1]);
        let result = self.node(level, low, high);
        self.computed.insert(key, result);
        result.negated_if(negate)
    }

    /// The levels that are 1 in the first assignment that satisfies a function, which must not be `ZERO`.
    pub fn witness(&self, mut bit: Bit) -> Vec<Level> {
        let mut ones = Vec::new();
        while bit != ONE {
            let level = self.level(bit);
            let [low, high] = self.branches(bit, level);
            ones.extend((low == ZERO).then_some(level));
            bit = if low == ZERO { high } else { low };
        }
        ones
    }
}

impl Logic for Diagrams {
    type Bit = Bit;

    fn one(&self) -> Bit {
        ONE
    }

    fn and(&mut self, a: Bit, b: Bit) -> Bit {
        self.ite(a.min(b), a.max(b), ZERO)
    }

    fn all(&mut self, members: impl IntoIterator<Item = Bit>) -> Bit {
        members.into_iter().fold(ONE, |all, member| self.and(all, member))
    }

    fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        self.ite(a.min(b), !a.max(b), a.max(b))
    }

    fn select(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        self.ite(condition, then, otherwise)
    }
}
