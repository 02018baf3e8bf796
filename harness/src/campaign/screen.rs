//! Keeps validation from being spent on the same few folds.
//!
//! Running a pass costs a small part of validating its result, and most results hold only rewrites that have been seen. So
//! a campaign with feedback validates every result that has a new rewrite, and the familiar ones for up to a share of its
//! time. The rest are *screened*: LLVM has ended on them without a crash, and they are counted apart, with no verdict.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::rewrite::Rewrite;

/// The seconds for familiar results that each second of other work earns.
const ALLOWANCE: f64 = 0.5;
/// What is not used is lost beyond this, so that the share holds in each stretch of a campaign.
const MOST_SAVED_SECONDS: f64 = 0.5;

/// The rewrites that a campaign has seen.
#[derive(Default)]
pub(super) struct Seen(RwLock<FxHashSet<Rewrite>>);

impl Seen {
    /// Adds `rewrites`, and returns those that are new.
    pub fn add(&self, rewrites: &[Rewrite]) -> Vec<Rewrite> {
        let mut seen = self.0.write().unwrap_or_else(PoisonError::into_inner);
        rewrites.iter().copied().filter(|&rewrite| seen.insert(rewrite)).collect()
    }

    pub fn has_all(&self, rewrites: &[Rewrite]) -> bool {
        let seen = self.0.read().unwrap_or_else(PoisonError::into_inner);
        rewrites.iter().all(|rewrite| seen.contains(rewrite))
    }
}

/// One thread's time for familiar results.
#[derive(Default)]
pub(super) struct Allowance(f64);

impl Allowance {
    pub fn is_used_up(&self) -> bool {
        self.0 < 0.0
    }

    pub fn earn(&mut self, other_work: Duration) {
        self.0 = (self.0 + ALLOWANCE * other_work.as_secs_f64()).min(MOST_SAVED_SECONDS);
    }

    pub fn spend(&mut self, validating: Duration) {
        self.0 -= validating.as_secs_f64();
    }
}
