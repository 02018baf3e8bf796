//! Counting work. The unit is Z3's count of its own work and not the clock, so that an answer does not depend on the
//! machine. The other methods scale their steps to take about as long.

use crate::term::Graph;

/// The rate at which a budget in milliseconds becomes one in units.
pub const UNITS_PER_MILLISECOND: u64 = 4000;
/// A first, short try.
pub const GLANCE: u64 = 60_000;
/// Above this budget, methods are used that only the clock can stop.
pub const PATIENT: u64 = 1000 * UNITS_PER_MILLISECOND;
/// What a unit of `Graph::size` costs.
const GRAPH_COST: u64 = 4;

/// A step that cannot be cut short may overdraw it, and is counted in full.
#[derive(Debug)]
pub struct Budget {
    limit: u64,
    spent: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, spent: 0 }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    pub fn is_used_up(&self) -> bool {
        self.left() == 0
    }

    pub fn spend(&mut self, cost: u64) {
        self.spent = self.spent.saturating_add(cost);
    }

    /// Gives `work` at most `allowance` of what is left.
    pub fn within<T>(&mut self, allowance: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut part = Self::new(allowance.min(self.left()));
        let result = work(&mut part);
        self.spend(part.spent);
        result
    }

    /// Makes `work` pay at least for the terms that it builds and looks at.
    pub(crate) fn with_graph<T>(&mut self, g: &Graph, work: impl FnOnce(&mut Self) -> T) -> T {
        let (spent, size) = (self.spent, g.size());
        let result = work(self);
        self.spent = self.spent.max(spent.saturating_add(GRAPH_COST * (g.size() - size) as u64));
        result
    }
}
