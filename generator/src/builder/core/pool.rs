//! The values that may be used at the insertion point.

use super::Ty;
use gepard_ir::Value;

/// A value with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Val {
    pub value: Value,
    pub ty: Ty,
}

impl Val {
    /// What stands for the result of a function that has none.
    pub const NOTHING: Val = Val { value: Value::Special(0), ty: Ty::VOID };
}

/// An integer from 0 to `greatest`.
#[derive(Clone, Copy)]
pub struct Bounded {
    pub value: Val,
    pub greatest: u64,
}

#[derive(Default)]
pub struct Pool {
    pub params: Vec<Val>,
    /// The instructions that dominate the insertion point, the latest last.
    pub values: Vec<Val>,
    /// The counters of the enclosing loops, the innermost last.
    pub counters: Vec<Bounded>,
    /// How many branches have to go one way for the insertion point to be reached.
    pub guards: u32,
}

/// How full a pool was.
pub struct Level {
    values: usize,
    counters: usize,
    guards: u32,
}

impl Pool {
    pub fn level(&self) -> Level {
        Level { values: self.values.len(), counters: self.counters.len(), guards: self.guards }
    }

    /// Parameters stay.
    pub fn cut_back(&mut self, level: Level) {
        self.values.truncate(level.values);
        self.counters.truncate(level.counters);
        self.guards = level.guards;
    }
}
