//! The count of work that every stage of a check draws on. It is not the clock, so verdicts repeat.
//!
//! Work that overdraws its allowance is abandoned by unwinding to the nearest [`Meter::within`], as a cancelled query
//! is in salsa. So the deepest loop can be ended, and no half-built formula is ever left to be believed.

use crate::term::{FloatOp, Graph, Kind, Term};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Nominal nanoseconds.
pub type Work = u64;

pub const MILLISECOND: Work = 1_000_000;
/// What a unit of `Graph::size` costs.
pub(super) const BUILDING: Work = 1500;
/// What it costs to evaluate an operation on words.
pub const EVALUATING: Work = 80;

/// Why work was abandoned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Work,
    /// One graph has as many terms as memory allows, whatever the budget.
    Terms,
}

impl Exhausted {
    pub fn abandon(self) -> ! {
        resume_unwind(Box::new(self))
    }
}

#[derive(Default)]
pub struct Meter {
    spent: Cell<Work>,
    /// `None` outside `within`.
    limit: Cell<Option<Work>>,
}

impl Meter {
    pub fn spent(&self) -> Work {
        self.spent.get()
    }

    pub fn left(&self) -> Work {
        self.limit.get().unwrap_or(Work::MAX).saturating_sub(self.spent())
    }

    /// Counts work that is done, and whose result is not to be lost.
    pub fn record(&self, work: Work) {
        self.spent.set(self.spent().saturating_add(work));
    }

    /// Counts work, and does not return if the allowance is gone.
    pub fn spend(&self, work: Work) {
        self.record(work);
        if self.left() == 0 {
            Exhausted::Work.abandon();
        }
    }

    /// Gives `work` at most `allowance` of what is left.
    pub fn within<T>(&self, allowance: Work, work: impl FnOnce() -> T) -> Result<T, Exhausted> {
        let outer = self.limit.replace(Some(self.spent().saturating_add(allowance.min(self.left()))));
        let result = catch_unwind(AssertUnwindSafe(work));
        self.limit.set(outer);
        result.map_err(|payload| *payload.downcast::<Exhausted>().unwrap_or_else(|panic| resume_unwind(panic)))
    }
}

/// What it costs to add two numbers of this width, and to multiply or divide them.
fn arithmetic_costs(width: u32) -> [Work; 2] {
    let words = Work::from(width / 128);
    [EVALUATING + 20 * words, EVALUATING + 20 * words + 8 * words * words]
}

/// What it may cost to fold an operation on numbers of this width.
pub fn folding_cost(width: u32) -> Work {
    arithmetic_costs(width)[1]
}

/// What it costs to evaluate these terms once.
pub fn evaluation_cost(g: &Graph, terms: &[Term]) -> Work {
    let cost = |&term: &Term| {
        let node = g.node(term);
        let width = node.args.first().map_or(node.width, |&arg| g.width(arg).max(node.width));
        let [linear, quadratic] = arithmetic_costs(width);
        let own = match node.kind {
            Kind::Mul | Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem | Kind::MulOverflows(_) => quadratic,
            Kind::Float(FloatOp::Rem | FloatOp::Sqrt, _) => 50 * linear,
            Kind::Float(..) | Kind::Apply(_) => 3 * linear,
            _ => linear,
        };
        own + linear * node.args.len() as Work / 8
    };
    terms.iter().map(cost).sum()
}
