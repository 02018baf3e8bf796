//! A module and the passes to run on it.

use gepard_ir::spell_global;
use gepard_llvm::{Outcome, Output, Pipeline};
use gepard_referee::{News, reason_for};
use gepard_validator::Reason;

use super::each_pass::judge_each_pass;
use super::row::{Row, Run};
use super::{Event, Observer, require_definition};
use crate::diagnose::iterate;
use crate::error::Error;
use crate::judge::{
    Case, Input, Invocation, Judged, Kind, OPTNONE_CURE, Oracle, Ruling, Setup, Trials, flags_of_run_lines,
};

const OPTNONE_NAMED: usize = 3;
const CHAINED_INSTRUCTIONS: usize = 60;
/// The solver's budget for a long pipeline as a whole.
const HASTY_MS: u64 = 300;

/// How far to look beyond the verdict on a pipeline as a whole.
#[derive(Clone, Copy, Debug)]
pub struct Depth {
    pub each_pass: bool,
    pub blame: bool,
    /// The most runs of the pipeline on its own result, the first one included.
    pub max_iterations: usize,
}

/// Runs `passes` on `input`, under the options of its header, and judges the result.
pub fn passes(oracle: &mut Oracle, input: &Input, passes: &str, depth: Depth, observe: Observer) -> Result<(), Error> {
    require_subjects(oracle, input)?;
    let dropped = flags_of_run_lines(&input.text);
    if !dropped.is_empty() {
        observe(Event::Warning(format!("with --passes, the RUN lines and their {} do not apply", dropped.join(" "))));
    }
    // Who names the passes may want to see whether the failure needs its plugin.
    let setup = Setup { plugins: Vec::new(), ..Setup::read(&input.text)? };
    let checked = setup.apply(&mut oracle.session).map_err(Cut::from).and_then(|()| {
        let invocation = Invocation { passes: passes.to_owned(), options: oracle.session.options().to_vec() };
        check(oracle, input, &invocation, depth, observe)
    });
    answer_for_halt(checked, oracle, input, observe)
}

/// What `passes` make of `input`, if they end well.
pub fn result_of(oracle: &mut Oracle, input: &Input, passes: &str) -> Result<Option<Input>, Error> {
    let (pipeline, input) = (oracle.session.pipeline(passes)?, oracle.readable(input)?);
    let Outcome::Finished(output) = oracle.session.run(&input.text, &pipeline)? else { return Ok(None) };
    Ok(Input::parse("", &output.text).ok())
}

/// Runs `input` in each way that it names. What cannot be honoured is an `unsupported` verdict.
pub fn as_the_file_says(oracle: &mut Oracle, input: &Input, depth: Depth, observe: Observer) -> Result<(), Error> {
    require_subjects(oracle, input)?;
    let checked = check_trials(oracle, input, depth, observe);
    answer_for_halt(checked, oracle, input, observe)
}

fn require_subjects(oracle: &Oracle, input: &Input) -> Result<(), Error> {
    oracle.functions.iter().try_for_each(|name| input.require_function(name))?;
    require_definition(input)
}

/// Why a check ended early.
enum Cut {
    /// It has given each subject a verdict.
    Told(Error),
    Untold(Error),
}

impl<E: Into<Error>> From<E> for Cut {
    fn from(error: E) -> Self {
        Self::Untold(error.into())
    }
}

/// After a halt, what was not reached is `unknown`.
fn answer_for_halt(checked: Result<(), Cut>, oracle: &Oracle, input: &Input, observe: Observer) -> Result<(), Error> {
    match checked {
        Err(Cut::Untold(Error::Halted(halted))) => {
            let is_subject = |name: &&str| oracle.functions.is_empty() || oracle.functions.iter().any(|it| it == name);
            let mut names: Vec<&str> = input.function_names().filter(is_subject).collect();
            names.extend(names.is_empty().then_some(Judged::MODULE));
            for name in names {
                let judged = Judged { name: name.to_owned(), ruling: Ruling::unknown(reason_for(halted)) };
                observe(Event::Row(&judged.into()));
            }
            Err(halted.into())
        }
        Err(Cut::Told(error) | Cut::Untold(error)) => Err(error),
        Ok(()) => Ok(()),
    }
}

fn check_trials(oracle: &mut Oracle, input: &Input, depth: Depth, observe: Observer) -> Result<(), Cut> {
    Setup::read(&input.text)?.apply(&mut oracle.session)?;
    let Trials { trials, unhonoured, .. } = Trials::of(oracle, input)?;
    let runs = trials.iter().flat_map(|trial| trial.invocations.iter().map(move |invocation| (trial, invocation)));
    let runs: Vec<_> = runs.filter(|(_, invocation)| !invocation.passes.is_empty()).collect();
    if runs.is_empty() {
        return Err(Error::Usage(unhonoured.join("\n")).into());
    }
    for problem in unhonoured {
        observe(Event::Row(&Judged::whole(Ruling::unsupported(Reason::CannotRun(problem))).into()));
    }
    for (position, (trial, invocation)) in runs.iter().enumerate() {
        if runs.len() > 1 {
            observe(Event::Heading(format!("{invocation}{}", trial.describe_target())));
        }
        match check(oracle, &trial.input, invocation, depth, observe) {
            // The runs to come have had no verdict.
            Err(Cut::Told(error)) if position + 1 < runs.len() => return Err(Cut::Untold(error)),
            checked => checked?,
        }
    }
    Ok(())
}

fn check(
    oracle: &mut Oracle,
    input: &Input,
    invocation: &Invocation,
    depth: Depth,
    observe: Observer,
) -> Result<(), Cut> {
    observe(Event::Doing(format!("running {invocation}")));
    let pipeline = oracle.prepare(invocation)?;
    let input = &*oracle.readable(input)?;
    let mut result = oracle.run_as_stored(input, &pipeline)?;
    if let Some(complaint) = oracle.complaint_about_processors(input)? {
        let ruling = Ruling::unsupported(Reason::CannotRun(complaint));
        match result {
            // LLVM may give up on a processor that it does not know.
            Err(Ruling::Crash(_)) => result = Err(ruling),
            _ => observe(Event::Row(&Judged::whole(ruling).into())),
        }
    }
    let mut run = Run { passes: invocation.to_string(), ..Run::default() };
    if let Ok(output) = &result {
        run.changed = Some(output.changed);
        run.note = idleness(oracle, input, output);
        run.seconds = output.timings.map(Into::into);
        output.timings.inspect(|timings| oracle.spend("llvm", timings.parse + timings.pass + timings.print));
        if depth.max_iterations > 1 {
            run.iteration = Some(iterate(&mut oracle.session, &output.text, None, &pipeline, depth.max_iterations)?);
        }
    }
    let mut teller = Teller { oracle, input, pipeline: &pipeline, run: &run, depth, observe, failure: None };
    match result {
        Ok(output) if depth.each_pass || is_long(input, &pipeline) => teller.tell_each_pass(&output),
        Ok(output) => teller.tell_as_judged(&output),
        Err(ruling) => Case::failed(input, ruling).verdicts.into_iter().for_each(|judged| teller.tell(judged.into())),
    }
    let failure = teller.failure;
    observe(Event::Ran(&run));
    failure.map_or(Ok(()), |error| Err(Cut::Told(error)))
}

/// Whether the passes are likely to change more than a proof of the whole can follow.
fn is_long(input: &Input, pipeline: &Pipeline) -> bool {
    let mut functions = input.module.functions();
    !pipeline.is_single_pass() && functions.any(|(_, function)| function.instructions().count() >= CHAINED_INSTRUCTIONS)
}

/// Says so if the passes changed nothing, or had to skip a function.
fn idleness(oracle: &Oracle, input: &Input, output: &Output) -> Option<String> {
    let is_subject = |name: &str| oracle.functions.is_empty() || oracle.functions.iter().any(|it| it == name);
    let mut names: Vec<String> = input.optnone_functions().filter(|name| is_subject(name)).map(spell_global).collect();
    let more = names.len().saturating_sub(OPTNONE_NAMED);
    names.splice(names.len() - more.., (more > 0).then(|| format!("{more} more")));
    let optnone =
        (!names.is_empty()).then(|| format!("passes skip what is optnone: {}; {OPTNONE_CURE}", names.join(", ")));
    let unchanged = (!output.changed).then(|| "no pass changed anything".to_owned());
    let parts: Vec<String> = unchanged.into_iter().chain(optnone).collect();
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// Gives each row its blame, and passes it on.
struct Teller<'a> {
    oracle: &'a mut Oracle,
    input: &'a Input,
    pipeline: &'a Pipeline,
    run: &'a Run,
    depth: Depth,
    observe: Observer<'a>,
    /// The verdicts still count.
    failure: Option<Error>,
}

impl Teller<'_> {
    fn tell(&mut self, mut row: Row) {
        if self.depth.blame && row.judged.ruling.kind().is_finding() && self.failure.is_none() {
            (self.observe)(Event::Doing(format!("blaming a pass for {}", row.judged.headline())));
            self.failure = self.blame(&mut row).err();
        }
        (self.observe)(Event::Row(&Row { run: Some(self.run), ..row }));
    }

    fn blame(&mut self, row: &mut Row) -> Result<(), Error> {
        if row.blame.is_none() {
            row.blame = self.oracle.blame(self.input, self.pipeline, &row.judged)?;
        }
        row.blame.as_mut().map_or(Ok(()), |blame| self.oracle.find_fold(blame, &row.judged))
    }

    /// Blame needs the oracle's referee meanwhile, so this takes one of its own.
    fn judge_aloud(&mut self, output: &Output, mut take: impl FnMut(&mut Self, Judged)) {
        let mut referee = self.oracle.referee.colleague();
        if is_long(self.input, self.pipeline) {
            referee.options.solver_budget_ms = referee.options.solver_budget_ms.min(HASTY_MS);
        }
        let question = self.oracle.question(&self.input.text, &output.text);
        let judged = referee.judge_aloud(&question, &mut |news| match news {
            News::Expect(count) => (self.observe)(Event::Expect(count)),
            News::Verdict(judgement) => take(self, judgement.into()),
        });
        self.oracle.book(&referee.take_stats().into());
        self.failure = self.failure.take().or(judged.err().map(Error::from));
    }

    fn tell_as_judged(&mut self, output: &Output) {
        self.judge_aloud(output, |teller, judged| teller.tell(judged.into()));
    }

    fn tell_each_pass(&mut self, output: &Output) {
        let mut rows: Vec<Row> = Vec::new();
        self.judge_aloud(output, |teller, judged| {
            (teller.observe)(Event::Doing(format!("judged the whole pipeline on {} functions", rows.len() + 1)));
            rows.push(judged.into());
        });
        if self.depth.each_pass || rows.iter().any(|row| row.judged.ruling.kind() != Kind::Correct) {
            let stepwise =
                judge_each_pass(self.oracle, self.input, self.pipeline, &output.text, &mut rows, self.observe);
            let gap = match &stepwise {
                Ok(gap) => gap.clone(),
                Err(Error::Halted(halted)) => Some(reason_for(*halted)),
                Err(other) => Some(Reason::CannotRun(other.to_string())),
            };
            match self.depth.each_pass {
                true => rows.extend(gap.map(|reason| Judged::whole(Ruling::unknown(reason)).into())),
                false => rows.iter_mut().for_each(|row| row.steps.retain(|step| step.verdict != Kind::Correct)),
            }
            self.failure = self.failure.take().or(stepwise.err());
        }
        rows.into_iter().for_each(|row| self.tell(row));
    }
}
