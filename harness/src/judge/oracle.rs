//! Runs a pipeline on a module and judges what comes of it.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::Duration;

use gepard_ir::Version;
use gepard_llvm::{Llvm, Outcome, Output, Phase, Pipeline, Session};
use gepard_referee::{Question, Referee, Subjects, name_of_whole};
use gepard_validator::{Options, Reason};

use super::input::{Input, target_line, with_target_line};
use super::invocation::Invocation;
use super::ruling::{Crash, Judged, Ruling};
use super::stats::Stats;
use crate::diagnose::{Overrun, examine_overrun};
use crate::error::Error;
use crate::text::{first_line, header, header_of, mask_names};

/// How many bytes of text the cache of verdicts holds.
const CACHE_BYTES: usize = 1 << 19;
/// Passes may fairly need this much, and this much for each byte of their input. To run out of less is no fault of theirs.
const FAIR_MEMORY_BYTES: u64 = 32 << 20;
const FAIR_MEMORY_PER_BYTE: u64 = 400;

/// The nearest version whose meaning is known.
pub fn semantics_for(major: u32) -> Version {
    Version(major).clamp(Version::OLDEST, Version::NEWEST)
}

/// One thread's LLVM and validator.
pub struct Oracle {
    pub session: Session,
    pub referee: Referee,
    /// If not empty, only these functions are judged.
    pub functions: Vec<String>,
    /// The latest verdicts. Blame and mutation ask again.
    cache: VecDeque<Remembered>,
    /// What LLVM said of each triple with the attributes that name a processor.
    processors: HashMap<[String; 2], Option<String>>,
    stats: Stats,
}

struct Remembered {
    source: String,
    target: String,
    settings: String,
    verdicts: Vec<Judged>,
}

/// What came of one pipeline on one module.
#[derive(Clone, Debug)]
pub struct Case {
    /// Absent if LLVM gave no result.
    pub output: Option<Output>,
    /// Never empty.
    pub verdicts: Vec<Judged>,
}

impl Case {
    pub fn worst(&self) -> &Judged {
        Judged::worst(&self.verdicts).expect("a case has a verdict")
    }

    /// Of a run that gave no result.
    pub(crate) fn failed(input: &Input, ruling: Ruling) -> Self {
        Self { output: None, verdicts: vec![Judged { name: name_of_whole(&input.module).to_owned(), ruling }] }
    }
}

impl Oracle {
    /// The version of `llvm` takes the place of that in `options`.
    pub fn new(llvm: &Llvm, options: &Options) -> Self {
        let mut options = options.clone();
        options.version = semantics_for(llvm.version().major);
        Self {
            session: Session::new(llvm),
            referee: Referee::new(llvm.resources(), options),
            functions: Vec::new(),
            cache: VecDeque::new(),
            processors: HashMap::new(),
            stats: Stats::default(),
        }
    }

    pub fn version(&self) -> Version {
        self.referee.options.version
    }

    /// Puts the options in force, and gives the pipeline as this LLVM takes it.
    pub fn prepare(&mut self, invocation: &Invocation) -> Result<Pipeline, Error> {
        self.session.use_options(&invocation.options)?;
        Ok(self.session.pipeline(&invocation.passes)?)
    }

    /// Runs `pipeline` on `input`, and checks that it ends and that its result refines `input`.
    pub fn judge(&mut self, input: &Input, pipeline: &Pipeline) -> Result<Case, Error> {
        let outcome = self.session.run(&input.text, pipeline)?;
        self.judge_outcome(input, pipeline, outcome)
    }

    /// `input` in a spelling that this LLVM reads: the user's own if possible, else ours for this version.
    pub fn readable<'a>(&mut self, input: &'a Input) -> Result<Cow<'a, Input>, Error> {
        let is_expressible =
            || input.unreadable.is_empty() && input.module.unsupported_by(self.referee.options.version).is_none();
        if self.session.reprint(&input.text)?.is_none() && is_expressible() {
            let mut ours = Input::from_module(input.module.clone(), self.version());
            ours.text.insert_str(0, &header_of([("expect", header(&input.text, "expect").map(str::to_owned))]));
            if self.session.reprint(&ours.text)?.is_some() {
                return Ok(Cow::Owned(ours));
            }
        }
        Ok(Cow::Borrowed(input))
    }

    /// LLVM's warning of a processor or a feature of `input` that it does not know, and so ignores.
    pub(crate) fn complaint_about_processors(&mut self, input: &Input) -> Result<Option<String>, Error> {
        for key in processors(input) {
            if !self.processors.contains_key(&key) {
                self.processors.insert(key.clone(), self.session.complaint_about_processor(&key[0], &key[1])?);
            }
            if let Some(complaint) = &self.processors[&key] {
                return Ok(Some(complaint.clone()));
            }
        }
        Ok(None)
    }

    /// From now on there is no complaint about those of `input`.
    pub(super) fn excuse_processors(&mut self, input: &Input) {
        self.processors.extend(processors(input).into_iter().map(|key| (key, None)));
    }

    /// As [`result_of`](Self::result_of) a run. A crash may depend on what the heap holds, so a file that expects one is run in
    /// a fresh process, and then by this LLVM's `opt`. If only that fails, the oracle goes on with it.
    pub(crate) fn run_as_stored(
        &mut self,
        input: &Input,
        pipeline: &Pipeline,
    ) -> Result<Result<Output, Ruling>, Error> {
        if header(&input.text, "expect") != Some("crash") {
            let outcome = self.session.run(&input.text, pipeline)?;
            return self.result_of(&input.text, pipeline, outcome);
        }
        let outcome = self.session.confirm(&input.text, pipeline)?;
        let result = self.result_of(&input.text, pipeline, outcome)?;
        let companion = if result.is_ok() { self.session.llvm().companion_opt()? } else { None };
        let Some(mut opt) = companion.as_ref().map(Session::new) else { return Ok(result) };
        opt.use_options(self.session.options())?;
        opt.set_limits(self.session.limits());
        match opt.run(&input.text, pipeline)? {
            Outcome::Finished(_) | Outcome::Rejected(_) => Ok(result),
            failure => {
                self.session = opt;
                self.result_of(&input.text, pipeline, failure)
            }
        }
    }

    /// The second half of [`judge`](Self::judge), for a caller that ran the pipeline itself.
    pub fn judge_outcome(&mut self, input: &Input, pipeline: &Pipeline, outcome: Outcome) -> Result<Case, Error> {
        Ok(match self.result_of(&input.text, pipeline, outcome)? {
            Ok(output) => Case { verdicts: self.validate(&input.text, &output.text)?, output: Some(output) },
            Err(ruling) => Case::failed(input, ruling),
        })
    }

    /// LLVM's result, or else the ruling on why there is none.
    pub(crate) fn result_of(
        &mut self,
        input: &str,
        pipeline: &Pipeline,
        outcome: Outcome,
    ) -> Result<Result<Output, Ruling>, Error> {
        let crash = match outcome {
            Outcome::Finished(output) => return Ok(Ok(output)),
            Outcome::Hung(hang) => {
                return match examine_overrun(&mut self.session, input, pipeline, hang)? {
                    Overrun::Hang(hang) => Ok(Err(Ruling::Hang(Box::new(hang)))),
                    Overrun::Slow(outcome) => self.result_of(input, pipeline, outcome),
                };
            }
            Outcome::Rejected(message) => {
                let (llvm, message) = (self.session.llvm().to_string(), first_line(&message).to_owned());
                return Ok(Err(Ruling::unsupported(Reason::RejectedInput { llvm, message })));
            }
            Outcome::OutputTooLarge => return Ok(Err(Ruling::unknown(Reason::OutputTooLarge))),
            Outcome::OutOfMemory(bytes) if bytes < FAIR_MEMORY_BYTES + FAIR_MEMORY_PER_BYTE * input.len() as u64 => {
                return Ok(Err(Ruling::unknown(Reason::OutOfMemory { mebibytes: bytes >> 20 })));
            }
            Outcome::OutOfMemory(bytes) => {
                let signature = format!("{}: more than {} MiB", Crash::OUT_OF_MEMORY, bytes >> 20);
                Crash { signature, memory_bytes: Some(bytes), ..Crash::default() }
            }
            Outcome::InvalidOutput(log) => {
                Crash { signature: format!("invalid IR: {}", mask_names(first_line(&log))), log, ..Crash::default() }
            }
            Outcome::Crashed(gepard_llvm::Crash { phase, signature, frames, log }) => {
                let signature = match phase {
                    Phase::Pass => signature,
                    Phase::Parse => format!("{signature}, while parsing"),
                    Phase::Print => format!("{signature}, while verifying or printing the result"),
                };
                Crash { signature, frames, log, memory_bytes: None }
            }
        };
        Ok(Err(Ruling::Crash(Box::new(crash))))
    }

    /// Whether text that LLVM printed refines `source`.
    pub(crate) fn question<'a>(&self, source: &'a str, printed: &'a str) -> Question<'a> {
        let subjects = Subjects::named(&self.functions);
        Question { source: laid_out(source, printed), target: Some(printed.into()), subjects }
    }

    /// Judges text that LLVM printed against `source`.
    pub fn validate(&mut self, source: &str, printed: &str) -> Result<Vec<Judged>, Error> {
        let settings = format!("{:?}", (&self.referee.options, &self.functions));
        let is_same =
            |known: &&Remembered| known.target == printed && known.source == source && known.settings == settings;
        if let Some(known) = self.cache.iter().find(is_same) {
            self.stats.count("cache", known.verdicts.len() as u64);
            return Ok(known.verdicts.clone());
        }
        let question = self.question(source, printed);
        let verdicts: Vec<Judged> = self.referee.judge(&question)?.into_iter().map(Judged::from).collect();
        let mut bytes = source.len() + printed.len();
        if bytes <= CACHE_BYTES {
            self.cache.retain(|known| {
                bytes += known.source.len() + known.target.len();
                bytes <= CACHE_BYTES
            });
            let (source, target) = (source.to_owned(), printed.to_owned());
            self.cache.push_front(Remembered { source, target, settings, verdicts: verdicts.clone() });
        }
        Ok(verdicts)
    }

    /// Runs `work` with only these functions judged, or all if there are none.
    pub(crate) fn only<T>(&mut self, functions: Vec<String>, work: impl FnOnce(&mut Self) -> T) -> T {
        let usual = std::mem::replace(&mut self.functions, functions);
        let result = work(self);
        self.functions = usual;
        result
    }

    /// Runs `work` with the validator's options altered.
    pub(crate) fn altered<T>(&mut self, alter: impl FnOnce(&mut Options), work: impl FnOnce(&mut Self) -> T) -> T {
        let usual = self.referee.options.clone();
        alter(&mut self.referee.options);
        let result = work(self);
        self.referee.options = usual;
        result
    }

    pub(crate) fn spend(&mut self, stage: &str, time: Duration) {
        self.stats.spend(stage, time);
    }

    /// Counts what another referee spent as its own.
    pub(crate) fn book(&mut self, stats: &Stats) {
        self.stats.merge(stats);
    }

    /// What has been spent since the last call, apart from LLVM's runs.
    pub fn take_stats(&mut self) -> Stats {
        let mut stats = std::mem::take(&mut self.stats);
        stats.merge(&self.referee.take_stats().into());
        stats
    }
}

/// The triple, and the attributes that name a processor, of each function that has both.
fn processors(input: &Input) -> BTreeSet<[String; 2]> {
    let functions = input.module.functions().map(|(_, function)| function).filter(|it| !it.is_declaration());
    let key_of = |function: &gepard_ir::Function| {
        let spell = |key| Some(format!("\"{key}\"=\"{}\" ", quoted(function.attributes.text(key)?)));
        let attributes: String = ["target-cpu", "target-features"].into_iter().filter_map(spell).collect();
        Some([quoted(input.module.triple.as_ref().filter(|_| !attributes.is_empty())?), attributes])
    };
    functions.filter_map(key_of).collect()
}

/// As it stands between quotes in IR.
pub(super) fn quoted(value: &str) -> String {
    value.replace('\\', "\\5C").replace('"', "\\22")
}

/// LLVM infers or upgrades a data layout from the triple as it reads. This is `source` as LLVM read it.
pub(super) fn laid_out<'a>(source: &'a str, printed: &str) -> Cow<'a, str> {
    match target_line(printed, "datalayout").filter(|_| source.contains("target triple")) {
        Some(inferred) if target_line(source, "datalayout") != Some(inferred) => {
            with_target_line(source, "datalayout", inferred).into()
        }
        _ => source.into(),
    }
}
