//! Proving a rule at every assignment of types.

use crate::check::check;
use crate::instance::{Example, Wish, example};
use crate::lower;
use crate::masks::masked;
use crate::rounds::{Allowance, FIRST_BUDGET, Judge};
use crate::rule::{Error, Rule};
use crate::streams::holds_at_all_widths;
use crate::typing::{Assignment, Types, Typing};
use gepard_process::Resources;
use gepard_referee::{Question, Referee};
use gepard_validator::{Counterexample, Options, Verdict};
use std::time::Duration;

/// Assignments are judged one by one for this long, since most rules are then done.
const HEAD_START: Duration = Duration::from_millis(100);
/// A query of 64 bits is far easier than one of 128, so it is preferred if it leaves no more assignments than this.
const MOST_BEYOND_MASKS: usize = 200;
/// In nominal milliseconds. Most queries under masks that need more fail with any budget.
const MASKS_BUDGET: u64 = 150;
/// Up to so many of the narrowest assignments must bear out a proof for all widths.
const CROSS_CHECKS: usize = 8;

pub struct Prover {
    /// Its colleagues do the work.
    pub(crate) thorough: Referee,
    pub jobs: usize,
    /// The work for the proof of one rule, in nominal time. Advice on it may take a quarter more, or a half if it is wrong.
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
    pub(crate) method: Method,
    pub(crate) notes: Vec<String>,
    /// In nominal time.
    pub(crate) work: Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Method {
    /// One query for each assignment.
    #[default]
    Enumeration,
    /// One query for all widths up to this one.
    Masks(u32),
    /// It holds at every width, and not only at those that are listed.
    Automaton,
}

impl Method {
    fn covers(self, at: &Assignment) -> bool {
        !matches!(self, Self::Masks(bits) if at.iter().any(|ty| ty.bits() > bits))
    }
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
    fn complete(&mut self, method: Method) {
        self.outcomes.iter_mut().filter(|(at, _)| method.covers(at)).for_each(|it| it.1 = Outcome::Proved);
        (self.method, self.bound) = (method, None);
    }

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
    let undef_inputs = referee.options.undef_inputs;
    referee.options.undef_inputs &= !rule.uses_inputs_once();
    let verdict = check(referee, &Question::pair(&text, ["src", "tgt"]));
    referee.options.undef_inputs = undef_inputs;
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
        let typing = Typing::new(rule)?;
        let mut proof = self.first_round(rule, &typing, Allowance::of(self.time))?;
        self.second_round(&|referee, at| judge(referee, rule, &typing, at), &mut proof)?;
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
        Ok(proof)
    }

    pub(crate) fn first_round(&self, rule: &Rule, typing: &Typing, allowance: Allowance) -> Result<Proof, Error> {
        let (assignments, is_complete) = typing.assignments();
        let mut proof = Proof {
            labels: typing.labels.clone(),
            outcomes: assignments.into_iter().map(|it| (it, Outcome::NotTried)).collect(),
            bound: (!is_complete).then(|| "there are too many type assignments, so the widest are left out".into()),
            notes: typing.notes.clone(),
            ..Proof::default()
        };
        let judge: Judge = &|referee, at| judge(referee, rule, typing, at);
        let head_start = Allowance::of(HEAD_START.min(allowance.work));
        let wider = proof.outcomes.split_off(CROSS_CHECKS.min(proof.outcomes.len()));
        self.round(judge, &mut proof, head_start)?;
        let is_plausible = !wider.is_empty()
            && proof.holds()
            && proof.outcomes.iter().all(|it| matches!(it.1, Outcome::Proved | Outcome::NotTried));
        proof.outcomes.extend(wider);
        if is_plausible && holds_at_all_widths(rule, typing) {
            proof.complete(Method::Automaton);
        }
        self.round(judge, &mut proof, head_start)?;
        if is_plausible && proof.word() == "bounded" {
            self.try_masks(rule, typing, &mut proof, allowance.work);
        }
        self.round(judge, &mut proof, allowance)?;
        Ok(proof)
    }

    /// It may take half of what is left, and less if few assignments are open.
    fn try_masks(&self, rule: &Rule, typing: &Typing, proof: &mut Proof, allowance: Duration) {
        let beyond = proof.outcomes.iter().filter(|(at, _)| !Method::Masks(u64::BITS).covers(at)).count();
        let bits = if beyond > MOST_BEYOND_MASKS || proof.bound.is_some() { u128::BITS } else { u64::BITS };
        let Some(masked) = masked(rule, typing, bits) else { return };
        let worth = MASKS_BUDGET.max(2 * (proof.outcomes.len() - proof.proved()) as u64);
        let (mut referee, share) = (self.referee(), allowance.saturating_sub(proof.work).as_millis() as u64 / 4);
        referee.options.solver_budget_ms = self.options().solver_budget_ms.min(share).min(worth);
        referee.options.undef_inputs &= !rule.uses_inputs_once();
        let outcome = Typing::new(&masked).and_then(|typing| judge(&mut referee, &masked, &typing, &Vec::new()));
        proof.work += referee.work();
        if matches!(outcome, Ok(Outcome::Proved)) {
            proof.complete(Method::Masks(bits));
        }
    }

    /// A proof counts only if the rule applies to something.
    pub(crate) fn require_example(&self, rule: &Rule, typing: &Typing, proof: &mut Proof) -> Result<(), Error> {
        let mut referee = self.referee();
        referee.options.solver_budget_ms = 5 * FIRST_BUDGET;
        let (assignments, is_complete) = typing.assignments();
        let candidates: Vec<Assignment> = typing.near(8).into_iter().take(4).chain(assignments).collect();
        let mut exists = |wish: Wish| {
            let mut answer = is_complete.then_some(false);
            for at in &candidates {
                match example(&mut referee, rule, &typing.types(at), &wish) {
                    Example::Found(_) => return Some(true),
                    _ if referee.work() > self.time / 8 => return None,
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
                proof.method = Method::Enumeration;
            }
        }
        Ok(())
    }
}
