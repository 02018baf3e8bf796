//! What can be seen of a run from outside.

use crate::memory::Stored;
use crate::value::Scalar;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// By the script with this index.
    Output(usize),
    /// A character, and its stream.
    Printed,
    /// The operands of inline assembly or of a bundle.
    Shown,
    Returned,
    Unwound,
    VolatileLoad,
    VolatileStore,
    VolatileTransfer,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub label: Label,
    pub values: Vec<Scalar>,
}

/// A run without undefined behaviour.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub events: Vec<Event>,
    pub hangs: bool,
    /// By address, for the memory that other threads can reach.
    pub stores: BTreeMap<u64, Stored>,
}

impl Outcome {
    /// What the target does that this run of the source does not allow.
    pub fn objection(&self, target: &Self) -> Option<&'static str> {
        for (allowed, actual) in self.events.iter().zip(&target.events) {
            if allowed.label != actual.label || allowed.values.len() != actual.values.len() {
                return Some("another event happens");
            }
            let mut values = allowed.values.iter().zip(&actual.values);
            if let Some((_, value)) = values.find(|(allowed, actual)| !allowed.covers(**actual)) {
                return Some(if value.poison { "the context sees poison" } else { "the context sees another value" });
            }
        }
        if self.hangs != target.hangs {
            return Some("only one side ends");
        }
        if self.events.len() != target.events.len() {
            return Some("the number of events differs");
        }
        // LangRef, Memory Model: "introducing a store to a byte which might not otherwise be stored is not allowed".
        let is_new = |(address, stored)| stored > self.stores.get(address).unwrap_or(&Stored::Never);
        (!self.hangs && target.stores.iter().any(is_new)).then_some("a new store races with another thread")
    }
}
