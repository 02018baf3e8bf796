//! Deciding one pair of functions, on a ladder of budgets.
//!
//! What is tried on a rung depends on that rung alone, and each is tried before the next. So a check finds every
//! counterexample that it would find with the budget of a lower rung, and as soon.

mod confirm;
mod coverage;
mod long;
mod rung;
mod undef;

use crate::loops::are_congruent;
use crate::refine::replay::Refutation;
use crate::semantics::Settings;
use crate::solver::Solver;
use crate::world::{MILLISECOND, Pair, Work};
use crate::{Options, Reason, Side, Unsupported};
use rung::Rung;
pub use rung::is_hard_as_a_whole;

/// The lowest rung, which is a campaign's. A smaller budget only gives the solver less.
const FIRST_RUNG_MS: u64 = 300;
/// Each rung after this one is ten times the last.
const SECOND_RUNG_MS: u64 = 1000;

/// Each instruction beyond these adds a millisecond to a rung, since cut points visit them all.
const ORDINARY_INSTRUCTIONS: usize = 300;

/// How far a proof reaches. By default, all the way.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    /// The bound on loops and recursion, if some run exceeds it.
    pub iterations: Option<u32>,
    /// Undef was only tested where it is not a whole argument.
    pub leaves_undef: bool,
    pub source_always_ub: bool,
}

pub enum Decision {
    Holds(Extent),
    Refuted(Box<Refutation>),
    Unknown(Reason),
    Unsupported(Unsupported),
}

pub struct Checker<'c> {
    pub solver: &'c mut Solver,
    pub options: &'c Options,
    pub pair: &'c Pair<'c>,
    /// How many calls may come before the one under test.
    pub earlier_calls: u32,
}

/// The budgets that are tried in turn, of which the last is `top`.
fn ladder(top: u64) -> impl Iterator<Item = u64> {
    let higher = std::iter::successors(Some(SECOND_RUNG_MS), |rung| rung.checked_mul(10));
    [FIRST_RUNG_MS].into_iter().chain(higher).take_while(move |&rung| rung < top).chain([top])
}

/// All the work that a rung may do, the solver's included.
fn allowance(rung_ms: u64) -> Work {
    (rung_ms.max(FIRST_RUNG_MS).saturating_mul(13) / 10 + 1000).saturating_mul(MILLISECOND)
}

impl Checker<'_> {
    fn rung(&mut self, budget_ms: u64) -> Rung<'_> {
        let Self { options, pair, earlier_calls, .. } = *self;
        Rung { solver: self.solver, options, pair, earlier_calls, budget_ms }
    }

    /// Those of the highest rung.
    pub fn settings(&self) -> Settings {
        rung::settings(self.options, self.options.solver_budget_ms, self.earlier_calls)
    }

    /// What the ladder has not used, or else enough for its lowest rung.
    pub fn work_left(&self) -> Work {
        let whole = ladder(self.options.solver_budget_ms).map(allowance).fold(0, Work::saturating_add);
        whole.saturating_sub(self.pair.meter.spent()).max(allowance(FIRST_RUNG_MS))
    }

    pub fn decide(&mut self) -> Decision {
        let (meter, mut best) = (&self.pair.meter, Decision::Unknown(Reason::OutOfWork));
        let size = self.pair.function(Side::Source).map_or(0, |it| it.instructions().count());
        let for_size = size.saturating_sub(ORDINARY_INSTRUCTIONS) as Work * MILLISECOND;
        for budget_ms in ladder(self.options.solver_budget_ms) {
            let found = meter.within(allowance(budget_ms).saturating_add(for_size), || self.rung(budget_ms).decide());
            best = match (best, found.unwrap_or_else(|_| Decision::Unknown(Reason::OutOfWork))) {
                (best @ Decision::Holds(_), Decision::Unknown(_)) => best,
                (Decision::Holds(old), Decision::Holds(new))
                    if new.iterations.is_some() && old.iterations.is_none_or(|it| Some(it) > new.iterations) =>
                {
                    Decision::Holds(old)
                }
                (_, open @ (Decision::Unknown(_) | Decision::Holds(Extent { iterations: Some(_), .. }))) => open,
                // Undef everywhere gets no more on the higher rungs.
                (_, open @ Decision::Holds(Extent { leaves_undef: true, .. })) if budget_ms < SECOND_RUNG_MS => open,
                (_, settled) => return settled,
            };
            // A small function is first taken whole, which also tells whether its source is ever defined.
            if !self.options.test_only && !self.pair.scope.follow_calls && are_congruent(self.pair) {
                return Decision::Holds(Extent::default());
            }
        }
        best
    }
}

#[cfg(test)]
mod tests;
