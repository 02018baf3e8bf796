//! Proving a rule at every assignment of types.

use crate::check::check;
use crate::instance::{Example, Wish, example};
use crate::lower;
use crate::rule::{Error, Rule};
use crate::streams::holds_at_all_widths;
use crate::typing::{Assignment, Types, Typing};
use gepard_process::Resources;
use gepard_referee::{Question, Referee};
use gepard_validator::{Counterexample, Options, Verdict};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Every assignment gets this budget, in nominal milliseconds, before any gets more.
pub(crate) const FIRST_BUDGET: u64 = 400;
/// After this many assignments have used up a round's budget, wider ones are only tested.
const MAX_TIMEOUTS: usize = 4;
const TESTING_BUDGET: u64 = 10;
/// So many of the narrowest assignments must bear out a proof for all widths.
const CROSS_CHECKS: usize = 8;

/// Judges at one assignment.
pub(crate) type Judge<'j> = &'j (dyn Fn(&mut Referee, &Assignment) -> Result<Outcome, Error> + Sync);

pub struct Prover {
    /// Its colleagues do the work.
    pub(crate) thorough: Referee,
    pub jobs: usize,
    /// The time for the proof of one rule. Advice on it may take a quarter more, or a half if it is wrong.
    pub time: Duration,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Outcome {
    #[default]
    NotTried,
    Proved,
    /// Within this bound.
    Bounded(String),
    /// With the validator's reason.
    Undecided(String),
    Unsupported(String),
    Refuted(Box<Counterexample>),
}

/// What became of each assignment of types.
#[derive(Clone, Debug, Default)]
pub struct Proof {
    /// A name for each type of an assignment.
    pub(crate) labels: Vec<String>,
    pub(crate) outcomes: Vec<(Assignment, Outcome)>,
    /// What else keeps a proof from being whole.
    pub(crate) bound: Option<String>,
    /// The source has UB or is poison whenever the precondition holds.
    pub(crate) is_vacuous: bool,
    /// It holds at every width, and not only at those that are listed.
    pub(crate) is_unbounded: bool,
    pub(crate) notes: Vec<String>,
    pub(crate) time: Duration,
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Correct { .. } => Self::Proved,
            Verdict::Bounded { bound, .. } => Self::Bounded(bound.to_string()),
            Verdict::Unknown { reason } => Self::Undecided(reason.to_string()),
            Verdict::Unsupported(what) => Self::Unsupported(what.summary()),
            Verdict::Incorrect(example) => Self::Refuted(example),
        }
    }
}

impl Proof {
    /// The narrowest.
    pub(crate) fn refutation(&self) -> Option<(&Assignment, &Counterexample)> {
        self.outcomes
            .iter()
            .find_map(|(types, it)| if let Outcome::Refuted(it) = it { Some((types, &**it)) } else { None })
    }

    pub(crate) fn proved(&self) -> usize {
        self.outcomes.iter().filter(|it| matches!(it.1, Outcome::Proved | Outcome::Bounded(_))).count()
    }

    /// The verdict's word in the command-line contract.
    pub fn word(&self) -> &'static str {
        match self.proved() {
            _ if self.refutation().is_some() => "incorrect",
            0 if self.outcomes.iter().any(|it| matches!(it.1, Outcome::Unsupported(_))) => "unsupported",
            0 => "unknown",
            _ if self.outcomes.iter().all(|it| matches!(it.1, Outcome::Proved)) && self.bound.is_none() => "correct",
            _ => "bounded",
        }
    }

    pub fn is_refuted(&self) -> bool {
        self.refutation().is_some()
    }

    pub fn holds(&self) -> bool {
        matches!(self.word(), "correct" | "bounded")
    }
}

pub(crate) fn judge(referee: &mut Referee, rule: &Rule, typing: &Typing, at: &Assignment) -> Result<Outcome, Error> {
    judge_as(referee, rule, &typing.types(at))
}

pub(crate) fn judge_as(referee: &mut Referee, rule: &Rule, types: &Types) -> Result<Outcome, Error> {
    let text = types.layout.clone() + &lower::pair(rule, types, "", lower::Audience::Validator).functions;
    let verdict = check(referee, &Question::pair(&text, ["src", "tgt"]));
    if matches!(verdict, Verdict::Unsupported(_)) {
        // If the IR is invalid, that is the rule's fault.
        lower::module(rule, &text)?;
    }
    Ok(verdict.into())
}

impl Prover {
    /// The solver's budget is for one assignment.
    pub fn new(resources: &Resources, options: Options) -> Self {
        Self { thorough: Referee::new(resources, options), jobs: resources.jobs(), time: Duration::from_secs(16) }
    }

    pub(crate) fn options(&self) -> &Options {
        &self.thorough.options
    }

    /// Once it is, what is said of a rule may be incomplete.
    pub fn is_halted(&self) -> bool {
        self.thorough.resources().halt().check().is_err()
    }

    /// For a quick look.
    pub(crate) fn referee(&self) -> Referee {
        let mut referee = self.thorough.colleague();
        referee.options.classify = false;
        referee.options.solver_budget_ms = self.first_budget();
        referee
    }

    /// The error is a precondition that never holds, or a rule that gives invalid IR.
    pub fn prove(&self, rule: &Rule) -> Result<Proof, Error> {
        let (typing, start) = (Typing::new(rule)?, Instant::now());
        let mut proof = self.first_round(rule, &typing, start + self.time)?;
        self.second_round(&|referee, at| judge(referee, rule, &typing, at), &mut proof, start + self.time)?;
        let refuted = proof.outcomes.iter_mut().find(|it| matches!(it.1, Outcome::Refuted(_)));
        if let Some((at, outcome)) = refuted {
            // Only the refutation that is shown is worth a search for a known-unsound class.
            let mut referee = self.referee();
            referee.options.classify = self.options().classify;
            if let classified @ Outcome::Refuted(_) = judge(&mut referee, rule, &typing, at)? {
                *outcome = classified;
            }
        } else {
            self.require_example(rule, &typing, &mut proof)?;
        }
        Ok(Proof { time: start.elapsed(), ..proof })
    }

    pub(crate) fn first_round(&self, rule: &Rule, typing: &Typing, deadline: Instant) -> Result<Proof, Error> {
        let (assignments, is_complete) = typing.assignments();
        let mut proof = Proof {
            labels: typing.labels.clone(),
            outcomes: assignments.into_iter().map(|it| (it, Outcome::NotTried)).collect(),
            bound: (!is_complete).then(|| "there are too many type assignments, so the widest are left out".into()),
            notes: typing.notes.clone(),
            ..Proof::default()
        };
        let judge: Judge = &|referee, at| judge(referee, rule, typing, at);
        if proof.outcomes.len() > CROSS_CHECKS && holds_at_all_widths(rule, typing) {
            let wider = proof.outcomes.split_off(CROSS_CHECKS);
            self.round(judge, &mut proof, self.first_budget(), deadline)?;
            proof.is_unbounded = proof.outcomes.iter().all(|it| matches!(it.1, Outcome::Proved));
            proof.bound = proof.bound.filter(|_| !proof.is_unbounded);
            let outcome = if proof.is_unbounded { Outcome::Proved } else { Outcome::NotTried };
            proof.outcomes.extend(wider.into_iter().map(|(at, _)| (at, outcome.clone())));
        }
        self.round(judge, &mut proof, self.first_budget(), deadline)?;
        Ok(proof)
    }

    pub(crate) fn first_budget(&self) -> u64 {
        self.options().solver_budget_ms.min(FIRST_BUDGET)
    }

    pub(crate) fn second_round(&self, judge: Judge, proof: &mut Proof, deadline: Instant) -> Result<(), Error> {
        let budget = self.options().solver_budget_ms;
        if budget > FIRST_BUDGET { self.round(judge, proof, budget, deadline) } else { Ok(()) }
    }

    /// Tries the open assignments that are narrower than any refutation, in order.
    pub(crate) fn round(&self, judge: Judge, proof: &mut Proof, budget: u64, deadline: Instant) -> Result<(), Error> {
        let before_refutation = proof.outcomes.iter().take_while(|it| !matches!(it.1, Outcome::Refuted(_)));
        let is_open =
            |outcome: &Outcome| matches!(outcome, Outcome::NotTried | Outcome::Undecided(_) | Outcome::Bounded(_));
        let open: Vec<_> = before_refutation.enumerate().filter(|(_, it)| is_open(&it.1)).collect();
        let [next, timeouts, end] = [0, 0, open.len()].map(AtomicUsize::new);
        let found = Mutex::new(Vec::new());
        let work = || {
            let mut referee = self.referee();
            loop {
                let (turn, left) = (next.fetch_add(1, Relaxed), deadline.saturating_duration_since(Instant::now()));
                let is_hopeless = timeouts.load(Relaxed) >= MAX_TIMEOUTS;
                if turn >= end.load(Relaxed)
                    || left.is_zero()
                    || self.is_halted()
                    || (is_hopeless && budget > FIRST_BUDGET)
                {
                    return;
                }
                // A check may spend its budget twice, and nominal milliseconds may be longer than real ones.
                let affordable = budget.min(left.as_millis() as u64 / 4).max(TESTING_BUDGET.min(budget));
                referee.options.solver_budget_ms = if is_hopeless { TESTING_BUDGET.min(budget) } else { affordable };
                let (position, (at, _)) = open[turn];
                let outcome = judge(&mut referee, at);
                match outcome {
                    Ok(Outcome::Proved) => {}
                    Ok(Outcome::Bounded(_)) if budget <= FIRST_BUDGET => {}
                    Ok(Outcome::Refuted(_)) | Err(_) => drop(end.fetch_min(turn, Relaxed)),
                    Ok(_) => drop(timeouts.fetch_add(1, Relaxed)),
                }
                found.lock().expect("no thread panics with the lock").push((position, outcome));
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..self.jobs.min(open.len()) {
                // Without another thread, this one does the work.
                drop(std::thread::Builder::new().stack_size(Resources::STACK_BYTES).spawn_scoped(scope, work));
            }
            work();
        });
        let mut found = found.into_inner().expect("no thread panics with the lock");
        found.sort_by_key(|it| it.0);
        for (position, outcome) in found {
            let (old, new) = (&mut proof.outcomes[position].1, outcome?);
            if !matches!((&*old, &new), (Outcome::Bounded(_), Outcome::Undecided(_))) {
                *old = new;
            }
            // What other threads got done beyond it would make the report depend on their speed.
            if matches!(proof.outcomes[position].1, Outcome::Refuted(_)) {
                break;
            }
        }
        Ok(())
    }

    /// A proof counts only if the rule applies to something.
    pub(crate) fn require_example(&self, rule: &Rule, typing: &Typing, proof: &mut Proof) -> Result<(), Error> {
        let (mut referee, deadline) = (self.referee(), Instant::now() + self.time / 8);
        referee.options.solver_budget_ms = 5 * FIRST_BUDGET;
        let (assignments, is_complete) = typing.assignments();
        let candidates: Vec<Assignment> = typing.near(8).into_iter().take(4).chain(assignments).collect();
        let mut exists = |wish: Wish| {
            let mut answer = is_complete.then_some(false);
            for at in &candidates {
                match example(&mut referee, rule, &typing.types(at), &wish) {
                    Example::Found(_) => return Some(true),
                    _ if Instant::now() > deadline => return None,
                    Example::None => {}
                    Example::Unknown => answer = None,
                }
            }
            answer
        };
        let source_matters = exists(Wish::default());
        if source_matters == Some(true) {
            return Ok(());
        }
        match if rule.clauses.is_empty() { Some(true) } else { exists(Wish { any_source: true, ..Wish::default() }) } {
            Some(true) => proof.is_vacuous = source_matters == Some(false),
            Some(false) => {
                let place = rule[rule.clauses[0].root].place;
                let place = crate::rule::Place { column: 1, ..place };
                return Err(place.error(format!("the precondition of {} can never hold", rule.name)));
            }
            None => {
                let doubt = Outcome::Undecided("no constants were found that satisfy the precondition".into());
                proof.outcomes.iter_mut().for_each(|it| it.1 = doubt.clone());
                proof.is_unbounded = false;
            }
        }
        Ok(())
    }
}
