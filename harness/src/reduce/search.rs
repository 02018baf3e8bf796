//! Drives the reducer with the predicate "each LLVM does what it did before".

use gepard_reducer::{Answer, Candidate, Predicate, Progress};
use gepard_validator::Fault;

use super::bug::{Bug, Care, Effort, Likeness, faults, has_defined_runs, is_same_failure, only, result, with_effort};
use super::{Improved, Reduction, Size};
use crate::error::{Error, refusable};
use crate::judge::{Input, Judged, Kind, Oracle, Ruling};
use crate::store::Finding;

/// Up to this many instructions a module is cheap to solve, and a result is good enough not to need the full budget.
const SMALL: usize = 24;

/// One LLVM, and what it must go on doing.
pub(super) struct Witness<'a> {
    pub oracle: &'a mut Oracle,
    duty: Duty,
}

enum Duty {
    Fail(Bug),
    /// With the reported failure, for a baseline that has lesser faults on the input and so may keep them.
    StayClean {
        outdone_by: Option<Ruling>,
    },
    /// The first LLVM's result must do something that this one's does not, so a bug that both have cannot be all that is left.
    Differ,
}

impl<'a> Witness<'a> {
    pub fn failing(oracle: &'a mut Oracle, judged: Judged) -> Self {
        Self { oracle, duty: Duty::Fail(Bug { judged, in_parser: false }) }
    }

    pub fn clean(oracle: &'a mut Oracle) -> Self {
        Self { oracle, duty: Duty::StayClean { outdone_by: None } }
    }

    pub fn differing(oracle: &'a mut Oracle) -> Self {
        Self { oracle, duty: Duty::Differ }
    }

    /// `None` if `finding` is no regression against `oracle`.
    pub fn baseline(oracle: &'a mut Oracle, finding: &Finding, effort: Effort) -> Result<Option<Self>, Error> {
        let input = Input::parse("", &finding.input)?;
        let input = oracle.readable(&input)?;
        let pipeline = oracle.session.pipeline(&finding.passes)?;
        let found = &finding.judged.ruling;
        let faults =
            oracle.only(only(&input, &finding.judged.name), |oracle| faults(oracle, &input, &pipeline, effort))?;
        let lesser = faults.filter(|all| all.iter().all(|fault| fault.is_lesser_than(found)));
        Ok(lesser.map(|lesser| Self {
            oracle,
            duty: Duty::StayClean { outdone_by: (!lesser.is_empty()).then(|| found.clone()) },
        }))
    }

    fn bug(&mut self) -> Option<&mut Bug> {
        if let Duty::Fail(bug) = &mut self.duty { Some(bug) } else { None }
    }
}

pub(super) struct Search<'a, 'b> {
    /// The first has the bug that is reported.
    witnesses: Vec<Witness<'a>>,
    improved: Improved<'b>,
    /// The best so far. For a hang, its verdict is still the input's.
    pub best: Finding,
    size: Size,
    care: Care,
    needs_defined_runs: bool,
    /// Whether the result is only to be compared with others.
    distills: bool,
    tests: u64,
    failure: Option<Error>,
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(witnesses: Vec<Witness<'a>>, best: Finding, improved: Improved<'b>) -> Self {
        let seeks_difference = witnesses.iter().any(|witness| matches!(witness.duty, Duty::Differ));
        let likeness = if seeks_difference { Likeness::AnyFault } else { Likeness::SameFault };
        let care = Care { effort: Effort::Testing, likeness, confirms_hangs: false, allows_renaming: false };
        let size = Size::default();
        Self {
            witnesses,
            improved,
            best,
            size,
            care,
            needs_defined_runs: false,
            distills: false,
            tests: 0,
            failure: None,
        }
    }

    /// From now on the bug may show in any way, and operations are replaced by plainer ones.
    pub fn distill(&mut self) {
        (self.distills, self.care.likeness) = (true, Likeness::AnyFault);
    }

    /// Whether each LLVM treats `input` under `passes` as it has to.
    pub fn accepts(&mut self, input: &Input, passes: &str) -> Result<bool, Error> {
        let solves = self.best.judged.ruling.kind() == Kind::Incorrect;
        for effort in
            [Effort::Testing, Effort::BriefSolving, Effort::Solving].into_iter().take(if solves { 3 } else { 1 })
        {
            if self.holds(input, passes, Care { effort, ..self.care })? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn holds(&mut self, input: &Input, passes: &str, care: Care) -> Result<bool, Error> {
        let least_for_others =
            if input.module.instruction_count() <= SMALL { Effort::BriefSolving } else { Effort::Testing };
        let effort = care.effort.max(least_for_others);
        let mut shown: Vec<Judged> = Vec::new();
        for position in 0..self.witnesses.len() {
            let (earlier, rest) = self.witnesses.split_at_mut(position);
            let Witness { oracle, duty } = &mut rest[0];
            let Ok(pipeline) = refusable(oracle.session.pipeline(passes))? else { return Ok(false) };
            let is_other_version = earlier.first().is_some_and(|first| first.oracle.version() != oracle.version());
            let readable = is_other_version.then(|| oracle.readable(input)).transpose()?;
            let own_input = readable.as_deref().unwrap_or(input);
            // Other functions may have faults of their own, which go with them.
            let at_fault = shown.first().filter(|first| first.ruling.kind() == Kind::Incorrect);
            let functions = at_fault.map(|first| only(input, &first.name)).unwrap_or_default();
            let holds = match duty {
                Duty::Fail(bug) => {
                    bug.shown_by(oracle, own_input, &pipeline, care)?.map(|found| shown.push(found)).is_some()
                }
                Duty::StayClean { outdone_by } => {
                    let is_excused =
                        |fault: &Ruling| outdone_by.as_ref().is_some_and(|found| fault.is_lesser_than(found));
                    let faults = oracle.only(functions, |oracle| faults(oracle, own_input, &pipeline, effort))?;
                    faults.is_some_and(|faults| faults.iter().all(is_excused))
                }
                Duty::Differ => match (result(earlier[0].oracle, input, passes)?, result(oracle, own_input, passes)?) {
                    (Some(ours), Some(theirs)) => {
                        let validate =
                            |oracle: &mut Oracle| with_effort(oracle, effort, |oracle| oracle.validate(&theirs, &ours));
                        oracle.only(functions, validate)?.iter().any(|judged| judged.ruling.kind() == Kind::Incorrect)
                    }
                    _ => false,
                },
            };
            if !holds {
                return Ok(false);
            }
        }
        self.witnesses.iter_mut().filter_map(Witness::bug).zip(shown).for_each(|(bug, found)| bug.judged = found);
        Ok(true)
    }

    pub fn oracle(&mut self) -> &mut Oracle {
        self.witnesses[0].oracle
    }

    pub fn is_stopped(&self) -> bool {
        self.failure.is_some() || self.witnesses[0].oracle.referee.resources().halt().check().is_err()
    }

    /// From now on the bug is a fold that LLVM makes as it parses.
    pub fn blame_parser(&mut self) {
        self.witnesses.iter_mut().filter_map(Witness::bug).for_each(|bug| bug.in_parser = true);
    }

    /// Shrinks `best`, which `accepts` has accepted, and judges the result afresh.
    pub fn run(mut self, before: Size) -> Result<Reduction, Error> {
        let confirmed = match self.shrink_and_confirm() {
            Err(Error::Halted(_)) => false,
            confirmed => confirmed?,
        };
        let after = Size::of(&Input::parse("", &self.best.input)?.module);
        let stopped = !confirmed && self.is_stopped();
        Ok(Reduction { stopped, confirmed, finding: self.best, before, after, tests: self.tests })
    }

    fn shrink_and_confirm(&mut self) -> Result<bool, Error> {
        let start = self.best.clone();
        let is_seen = self.shrink()?;
        if let Some(example) = start.judged.ruling.counterexample() {
            // With all else gone, what consumes the wrong value can go too, with no other bug to slide into.
            let was_strict = self.care.likeness < Likeness::MayBeReturned;
            self.care.likeness = self.care.likeness.max(Likeness::MayBeReturned);
            if was_strict && !matches!(example.fault, Fault::Poison | Fault::Value) {
                self.shrink()?;
            }
            // Where testing sees the bug unaided it also sees it in the candidates, and solving them would only prove
            // the others correct.
            if !is_seen || !self.is_seen_by_testing()? {
                self.care.effort = Effort::BriefSolving;
                if !self.shrink()? || self.size.instructions > SMALL {
                    self.care.effort = Effort::Solving;
                    self.shrink()?;
                }
            }
        }
        let mut confirmed = self.confirm()?;
        if !confirmed && !self.is_stopped() {
            // The short budget took a crash or a slow run for the hang.
            self.best = start.clone();
            self.care.confirms_hangs = true;
            self.shrink()?;
            confirmed = self.confirm()?;
            if !confirmed && !self.is_stopped() {
                self.best = start;
            }
        }
        Ok(confirmed)
    }

    /// False if the bug does not show with this effort, or needs the input's own spelling. The input then stays the best.
    fn shrink(&mut self) -> Result<bool, Error> {
        let input = Input::parse("", &self.best.input)?;
        self.size = Size::of(&input.module);
        self.needs_defined_runs =
            self.best.judged.ruling.kind() != Kind::Incorrect && has_defined_runs(self.oracle(), &input)?;
        let version = self.oracle().version();
        let reduce = if self.distills { gepard_reducer::distill } else { gepard_reducer::reduce };
        let is_seen = reduce(input.module, version, self).is_ok();
        self.failure.take().map_or(Ok(is_seen), Err)
    }

    fn is_seen_by_testing(&mut self) -> Result<bool, Error> {
        let (input, Finding { passes, judged, .. }) = (Input::parse("", &self.best.input)?, self.best.clone());
        let pipeline = self.oracle().session.pipeline(&passes)?;
        let case = with_effort(self.oracle(), Effort::Testing, |oracle| oracle.judge(&input, &pipeline))?;
        Ok(case.verdicts.iter().any(|found| is_same_failure(&judged.ruling, &found.ruling, Likeness::MayBeReturned)))
    }

    /// Gives `best` its own verdict and output, if it has the bug.
    fn confirm(&mut self) -> Result<bool, Error> {
        let (input, passes) = (Input::parse("", &self.best.input)?, self.best.passes.clone());
        if self.is_stopped() {
            return Ok(false);
        }
        let pipeline = self.oracle().session.pipeline(&passes)?;
        let only = only(&input, &self.best.judged.name);
        let judge =
            |oracle: &mut Oracle| with_effort(oracle, Effort::BriefSolving, |oracle| oracle.judge(&input, &pipeline));
        let case = self.oracle().only(only, judge)?;
        self.best.output = case.output.map(|output| output.text);
        let is_same =
            |found: &Judged| is_same_failure(&self.best.judged.ruling, &found.ruling, Likeness::MayBeReturned);
        let is_proved = case.verdicts.iter().all(|found| found.ruling.kind() == Kind::Correct);
        let Some(found) = case.verdicts.into_iter().find(is_same) else {
            // The search's own counterexample was replayed on this very module, so only a proof speaks against it.
            return Ok(self.best.judged.ruling.kind() == Kind::Incorrect && !is_proved);
        };
        self.best.judged = found;
        Ok(true)
    }

    fn is_interesting(&mut self, candidate: &Candidate) -> Result<bool, Error> {
        let input = Input { text: candidate.text.clone(), module: candidate.module.clone(), unreadable: Vec::new() };
        let size = Size::of(&input.module);
        if self.needs_defined_runs && !has_defined_runs(self.oracle(), &input)? {
            return Ok(false);
        }
        self.tests += 1;
        let passes = self.best.passes.clone();
        self.holds(&input, &passes, Care { allows_renaming: size == self.size, ..self.care })
    }
}

impl Predicate for Search<'_, '_> {
    fn test(&mut self, candidate: &Candidate) -> Answer {
        match (!self.is_stopped()).then(|| self.is_interesting(candidate)) {
            Some(Ok(interesting)) => interesting.into(),
            failure => {
                self.failure = failure.and_then(Result::err);
                Answer::Stop
            }
        }
    }

    fn improved(&mut self, best: &Candidate, progress: Progress) {
        self.size = Size::of(&best.module);
        self.best.input.clone_from(&best.text);
        self.best.output = None;
        if let Some(bug) = self.witnesses[0].bug() {
            self.best.judged = bug.judged.clone();
        }
        let step = super::Step { size: self.size, tests: self.tests, shrank: progress.step };
        self.failure = (self.improved)(&self.best.reproducer(), step).err().or(self.failure.take());
    }
}
