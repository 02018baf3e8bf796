//! Runs a pipeline on a module and judges what comes of it.

use std::collections::{HashMap, VecDeque};

use gepard_ir::{Module, Version};
use gepard_llvm::{Llvm, Outcome, Output, Phase, Pipeline, Session};
use gepard_validator::{Options, Validator};

use crate::error::Error;
use crate::explain::mask_names;
use crate::guard::{check_functions, check_modules, exported};
use crate::input::{Input, parse_and_verify};
use crate::stats::Stats;
use crate::verdict::{Crash, Judged, Verdict};

/// The stack of a thread that runs an [`Oracle`]: the validator recurses over large functions.
pub const VALIDATOR_STACK_BYTES: usize = Validator::STACK_BYTES;

/// How many bytes of text the cache of verdicts holds, besides its latest entry.
const CACHE_BYTES: usize = 1 << 19;

/// The nearest version whose meaning is known.
pub fn semantics_for(major: u32) -> Version {
    Version(major).clamp(Version::OLDEST, Version::NEWEST)
}

/// One thread's LLVM and validator.
pub struct Oracle {
    pub session: Session,
    pub validator: Validator,
    /// If not empty, only these functions are judged.
    pub functions: Vec<String>,
    pipelines: HashMap<String, Pipeline>,
    /// The latest verdicts, by the whole of both texts and all settings. Blame and mutation ask again.
    cache: VecDeque<([String; 3], Vec<Judged>)>,
    stats: Stats,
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
}

impl Oracle {
    /// `options` makes the validator's settings for the version of `llvm`, as `Options::new` does.
    pub fn new(llvm: &Llvm, options: impl FnOnce(Version) -> Options) -> Self {
        let validator = Validator::new(options(semantics_for(llvm.version().major)));
        Self {
            session: llvm.session(),
            validator,
            functions: Vec::new(),
            pipelines: HashMap::new(),
            cache: VecDeque::new(),
            stats: Stats::default(),
        }
    }

    pub fn version(&self) -> Version {
        self.validator.options.version
    }

    /// The pipeline as this LLVM takes it, or an error if it does not.
    pub fn pipeline(&mut self, passes: &str) -> Result<Pipeline, Error> {
        if !self.pipelines.contains_key(passes) {
            self.pipelines.insert(passes.to_owned(), self.session.pipeline(passes)?);
        }
        Ok(self.pipelines[passes].clone())
    }

    /// Runs `pipeline` on `input`, and checks that it ends and that its result refines `input`.
    pub fn judge(&mut self, input: &Input, pipeline: &Pipeline) -> Result<Case, Error> {
        let outcome = self.session.run(&input.text, pipeline)?;
        self.judge_outcome(input, pipeline, outcome)
    }

    /// `input` in a spelling that this LLVM reads: the user's own if possible, else ours for this version.
    pub fn readable(&mut self, input: &Input) -> Input {
        if self.session.disassemble(input.text.as_bytes()).is_err() && is_expressible(&input.module, self.version()) {
            let text = input.module.print(self.version());
            if self.session.disassemble(text.as_bytes()).is_ok() {
                return Input { text, module: input.module.clone() };
            }
        }
        input.clone()
    }

    /// The second half of [`judge`](Self::judge), for a caller that ran the pipeline itself.
    pub fn judge_outcome(&mut self, input: &Input, pipeline: &Pipeline, outcome: Outcome) -> Result<Case, Error> {
        let crash = |signature, frames, log| Verdict::Crash(Box::new(Crash { signature, frames, log }));
        let verdict = match outcome {
            Outcome::Finished(output) => {
                return Ok(Case { verdicts: self.validate(input, &output.text), output: Some(output) });
            }
            Outcome::Hung(hang) => match self.examine_hang(&input.text, pipeline, hang)? {
                Ok(hang) => Verdict::Hang(Box::new(hang)),
                Err(outcome) => return self.judge_outcome(input, pipeline, outcome),
            },
            Outcome::Rejected(message) => {
                let construct = format!("{} rejects the input", self.session.llvm());
                Verdict::Unsupported { reason: format!("{construct}: {}", first_line(&message)), construct }
            }
            Outcome::Crashed(it) if it.phase == Phase::Pass => crash(it.signature, it.frames, it.log),
            Outcome::Crashed(it) => {
                let doing = if it.phase == Phase::Parse { "parsing" } else { "verifying or printing the result" };
                crash(format!("{}, while {doing}", it.signature), it.frames, it.log)
            }
            Outcome::InvalidOutput(log) => {
                crash(format!("invalid IR: {}", mask_names(first_line(&log))), Vec::new(), log)
            }
            Outcome::OutOfMemory(bytes) => {
                crash(format!("out of memory: more than {} MiB", bytes >> 20), Vec::new(), String::new())
            }
            Outcome::OutputTooLarge => Verdict::Unknown { reason: "the output is too large to print".to_owned() },
        };
        Ok(Case { output: None, verdicts: vec![about_module(&input.module, verdict)] })
    }

    /// Judges text that LLVM printed against `source`.
    pub(crate) fn validate(&mut self, source: &Input, printed: &str) -> Vec<Judged> {
        let key =
            [printed.to_owned(), source.text.clone(), format!("{:?}", (&self.validator.options, &self.functions))];
        if let Some((_, verdicts)) = self.cache.iter().find(|entry| entry.0 == key) {
            self.stats.count("cache", verdicts.len() as u64);
            return verdicts.clone();
        }
        let (verdicts, mut bytes) = (self.validate_anew(source, printed), 0);
        self.cache.retain(|(key, _)| {
            bytes += key.iter().map(String::len).sum::<usize>();
            bytes <= CACHE_BYTES
        });
        self.cache.push_front((key, verdicts.clone()));
        verdicts
    }

    /// What has been spent since the last call, apart from LLVM's runs.
    pub fn take_stats(&mut self) -> Stats {
        let mut stats = std::mem::take(&mut self.stats);
        stats.merge(&self.validator.take_stats().into());
        stats
    }

    fn validate_anew(&mut self, source: &Input, printed: &str) -> Vec<Judged> {
        match parse_and_verify(printed) {
            Ok(target) => {
                let relaid = with_layout_of(&source.text, printed).and_then(|text| parse_and_verify(&text).ok());
                compare(&mut self.validator, relaid.as_ref().unwrap_or(&source.module), &target, &self.functions)
            }
            Err(message) => vec![about_module(&source.module, unreadable_output(&message))],
        }
    }
}

fn is_expressible(module: &Module, version: Version) -> bool {
    module.unsupported_by(version).is_none()
}

pub(crate) fn unreadable_output(message: &str) -> Verdict {
    let construct = "gepard cannot read LLVM's output".to_owned();
    Verdict::Unsupported { reason: format!("{construct}: {}", first_line(message)), construct }
}

/// Judges the named functions or, if there are none, all that `target` must preserve. Never empty.
pub(crate) fn compare(validator: &mut Validator, source: &Module, target: &Module, names: &[String]) -> Vec<Judged> {
    let pairs = names.iter().map(|name| Some((exported(source, name)?, exported(target, name)?)));
    let mut verdicts = match pairs.collect::<Option<Vec<_>>>().filter(|pairs| !pairs.is_empty()) {
        Some(pairs) => {
            pairs.into_iter().map(|(from, to)| check_functions(validator, source, from, target, to)).collect()
        }
        None => check_modules(validator, source, target),
    };
    verdicts.retain(|judged| names.is_empty() || names.contains(&judged.name) || judged.name == Judged::MODULE);
    for name in names {
        if verdicts.iter().all(|judged| judged.name != *name) {
            let reason = "it is local, so it is judged only through its callers".to_owned();
            verdicts.push(Judged { name: name.clone(), verdict: Verdict::Unknown { reason } });
        }
    }
    if verdicts.is_empty() {
        // The source has nothing that the target must preserve.
        verdicts
            .push(Judged { name: Judged::MODULE.to_owned(), verdict: Verdict::Correct { source_always_ub: false } });
    }
    verdicts
}

pub(crate) fn about_module(module: &Module, verdict: Verdict) -> Judged {
    let mut defined = module.functions().filter(|(_, function)| !function.is_declaration());
    let name = match (defined.next(), defined.next()) {
        (Some((only, _)), None) => &module.globals[only].name,
        _ => Judged::MODULE,
    };
    Judged { name: name.to_owned(), verdict }
}

/// LLVM infers or upgrades a data layout from the triple as it reads. If it did, this is `source` as LLVM read it.
fn with_layout_of(source: &str, printed: &str) -> Option<String> {
    fn layout_line(text: &str) -> Option<&str> {
        text.lines().find(|line| line.trim_start().starts_with("target datalayout"))
    }
    let inferred = layout_line(printed).filter(|_| source.contains("target triple"))?;
    match layout_line(source) {
        Some(written) if written == inferred => None,
        Some(written) => Some(source.replacen(written, inferred, 1)),
        // On the first line, so that line numbers stay.
        None => Some(format!("{inferred} {source}")),
    }
}

fn first_line(message: &str) -> &str {
    message.lines().next().unwrap_or_default()
}
