//! Judging assignments one by one, on several threads. Work is counted, so neither they nor the machine change a result.

use crate::rule::Error;
use crate::soundness::{Outcome, Proof, Prover};
use crate::typing::Assignment;
use gepard_process::Resources;
use gepard_referee::Referee;
use std::sync::Mutex;
use std::time::Duration;

/// Every assignment gets this budget, in nominal milliseconds, before any gets more.
pub(crate) const FIRST_BUDGET: u64 = 400;
/// After this many assignments have used up a round's budget, wider ones are only tested.
const MAX_FAILURES: usize = 4;
const TESTING_BUDGET: u64 = 10;
/// How many of the assignments that a hasty proof leaves are tested.
const HASTY_TESTS: usize = 4;
/// The assignments to come are wider than the last one, and cost about so many times as much.
const GROWTH: u32 = 2;
/// What it costs to write a pair and read it back.
const OVERHEAD: Duration = Duration::from_micros(200);

/// Judges at one assignment.
pub(crate) type Judge<'j> = &'j (dyn Fn(&mut Referee, &Assignment) -> Result<Outcome, Error> + Sync);

/// The work that a proof may take in all.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub work: Duration,
    /// It stops as soon as the work will not do for all assignments, rather than prove as many as it can.
    pub is_hasty: bool,
}

impl Allowance {
    pub fn of(work: Duration) -> Self {
        Self { work, is_hasty: false }
    }
}

/// What is left of a sweep.
#[derive(Clone, Copy)]
struct Patience {
    work: Duration,
    failures: usize,
    accepts_bounds: bool,
    /// The most that the assignments to come may take, if each costs what the last one did.
    horizon: Duration,
}

/// What came of one assignment.
struct Turn {
    position: usize,
    outcome: Result<Outcome, Error>,
    work: Duration,
    /// How many come after it.
    left: usize,
}

impl Patience {
    fn is_over(self) -> bool {
        self.work.is_zero() || self.failures == 0
    }

    fn spend(&mut self, turn: &Turn) {
        self.work = self.work.saturating_sub(turn.work);
        match turn.outcome {
            _ if turn.work * turn.left as u32 > self.horizon => self.failures = 0,
            Ok(Outcome::Proved) => {}
            Ok(Outcome::Bounded(_)) if self.accepts_bounds => {}
            Ok(Outcome::Refuted(_)) | Err(_) => self.failures = 0,
            Ok(_) => self.failures = self.failures.saturating_sub(1),
        }
    }
}

impl Proof {
    /// The positions of those with such an outcome that are narrower than any refutation.
    fn open(&self, is_open: fn(&Outcome) -> bool) -> Vec<usize> {
        let before_refutation = self.outcomes.iter().take_while(|it| !matches!(it.1, Outcome::Refuted(_)));
        before_refutation.enumerate().filter(|(_, it)| is_open(&it.1)).map(|(position, _)| position).collect()
    }
}

impl Prover {
    pub(crate) fn first_budget(&self) -> u64 {
        self.options().solver_budget_ms.min(FIRST_BUDGET)
    }

    /// Tries each assignment that has not been, until the proof's work reaches `allowance`.
    pub(crate) fn round(&self, judge: Judge, proof: &mut Proof, allowance: Allowance) -> Result<(), Error> {
        let untried = |proof: &Proof| proof.open(|it| matches!(it, Outcome::NotTried));
        let patience = |proof: &Proof, failures: usize, horizon: Duration| Patience {
            work: allowance.work.saturating_sub(proof.work),
            failures,
            accepts_bounds: true,
            horizon,
        };
        let horizon = if allowance.is_hasty { allowance.work / GROWTH } else { Duration::MAX };
        self.sweep(judge, proof, &untried(proof), self.first_budget(), patience(proof, MAX_FAILURES, horizon))?;
        let mut tested = untried(proof);
        if allowance.is_hasty {
            tested = tested.chunks(tested.len().div_ceil(HASTY_TESTS).max(1)).map(|it| it[it.len() / 2]).collect();
        }
        let budget = TESTING_BUDGET.min(self.first_budget());
        self.sweep(judge, proof, &tested, budget, patience(proof, usize::MAX, Duration::MAX))
    }

    /// Gives the whole budget to those that are still open.
    pub(crate) fn second_round(&self, judge: Judge, proof: &mut Proof) -> Result<(), Error> {
        let budget = self.options().solver_budget_ms;
        let open = proof.open(|it| matches!(it, Outcome::NotTried | Outcome::Undecided(_) | Outcome::Bounded(_)));
        let patience = Patience {
            work: self.time.saturating_sub(proof.work),
            failures: MAX_FAILURES,
            accepts_bounds: false,
            horizon: Duration::MAX,
        };
        // A check may spend its budget twice.
        let budget = budget.min(patience.work.as_millis() as u64 / 4);
        if budget > FIRST_BUDGET { self.sweep(judge, proof, &open, budget, patience) } else { Ok(()) }
    }

    fn sweep(
        &self,
        judge: Judge,
        proof: &mut Proof,
        open: &[usize],
        budget: u64,
        mut patience: Patience,
    ) -> Result<(), Error> {
        if open.is_empty() || patience.is_over() {
            return Ok(());
        }
        let (shared, outcomes) = (Mutex::new((open.iter(), patience, Vec::new())), &proof.outcomes);
        let lock = || shared.lock().expect("no thread panics with the lock");
        let next = || {
            let (positions, patience, _) = &mut *lock();
            positions.next().copied().filter(|_| !patience.is_over() && !self.is_halted())
        };
        let work = || {
            let mut referee = self.referee();
            referee.options.solver_budget_ms = budget;
            while let Some(position) = next() {
                let (before, outcome) = (referee.work(), judge(&mut referee, &outcomes[position].0));
                let left = open.len() - open.partition_point(|&other| other <= position);
                let turn = Turn { position, outcome, work: referee.work() - before + OVERHEAD, left };
                let (_, patience, turns) = &mut *lock();
                patience.spend(&turn);
                turns.push(turn);
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..self.jobs.min(open.len()) {
                // Without another thread, this one does the work.
                drop(std::thread::Builder::new().stack_size(Resources::STACK_BYTES).spawn_scoped(scope, work));
            }
            work();
        });
        let (.., mut turns) = shared.into_inner().expect("no thread panics with the lock");
        turns.sort_by_key(|turn| turn.position);
        // What other threads got done beyond the end would make the report depend on their speed.
        for turn in turns {
            if patience.is_over() {
                break;
            }
            patience.spend(&turn);
            proof.work += turn.work;
            let (old, new) = (&mut proof.outcomes[turn.position].1, turn.outcome?);
            if !matches!((&*old, &new), (Outcome::Bounded(_), Outcome::Undecided(_))) {
                *old = new;
            }
        }
        Ok(())
    }
}
