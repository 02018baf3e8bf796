//! Ending a command early.

use std::sync::OnceLock;
use std::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halted {
    #[error("interrupted")]
    Interrupted,
    #[error("the time ran out")]
    OutOfTime,
}

/// Once it is called or its deadline passes, every wait for a child or for memory ends.
#[derive(Debug, Default)]
pub struct Halt {
    reason: OnceLock<Halted>,
    deadline: Option<Instant>,
}

impl Halt {
    pub(crate) fn at(deadline: Option<Instant>) -> Self {
        Self { reason: OnceLock::new(), deadline }
    }

    /// The first reason stands.
    pub fn call(&self, reason: Halted) {
        self.reason.get_or_init(|| reason);
    }

    pub fn is_past_deadline(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn check(&self) -> Result<(), Halted> {
        if self.is_past_deadline() {
            self.call(Halted::OutOfTime);
        }
        self.reason.get().map_or(Ok(()), |reason| Err(*reason))
    }
}
