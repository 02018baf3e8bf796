//! LLVM's debug counters, which let a pass make only its first N steps.
//!
//! A count belongs to its process and never resets, so each counted run gets a fresh one. Before LLVM 22, release
//! builds accept the option and ignore it; a counter is taken to work only if LLVM reports a count for it.

use super::Session;
use super::pipeline::{PROBE_MODULE, Pipeline};
use crate::budget::visit_bound;
use crate::error::Error;
use crate::outcome::{Bound, Hang, Outcome, Phase, Samples};

const INSTCOMBINE_VISIT: &str = "instcombine-visit";

/// The counters that each pass may have.
const COUNTERS: [(&str, &str); 14] = [
    ("instcombine", INSTCOMBINE_VISIT),
    ("constraint-elimination", "conds-eliminated"),
    ("dce", "dce-transform"),
    ("div-rem-pairs", "div-rem-pairs-transform"),
    ("dse", "dse-memoryssa"),
    ("early-cse", "early-cse"),
    ("gvn", "gvn-eliminate"),
    ("newgvn", "newgvn-vn"),
    ("partially-inline-libcalls", "partially-inline-libcalls-transform"),
    ("assume-builder", "assume-builder-counter"),
    ("attributor", "attributor-manifest"),
    ("slp-vectorizer", "slp-vectorized"),
    ("slsr", "slsr-counter"),
    ("vector-combine", "vec-combine"),
];

/// A debug counter that works on this LLVM for one input and pipeline.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    pub name: &'static str,
    /// The steps of the whole run.
    pub steps: u64,
}

impl Session {
    /// The counter of a one-pass pipeline that ends on `input`, if there is one and it works.
    pub fn counter(&mut self, input: &str, pipeline: &Pipeline) -> Result<Option<Counter>, Error> {
        let Some(&(_, name)) = COUNTERS.iter().find(|(pass, _)| pipeline.is_only(pass)) else { return Ok(None) };
        let (_, steps) = self.counted(input, pipeline.adapted(), name, i32::MAX as u64)?;
        Ok((steps > 0).then_some(Counter { name, steps }))
    }

    /// Runs `pipeline`, letting it make only the first `steps` steps that `counter` counts.
    pub fn run_steps(
        &mut self,
        input: &str,
        pipeline: &Pipeline,
        counter: Counter,
        steps: u64,
    ) -> Result<Outcome, Error> {
        Ok(self.counted(input, pipeline.adapted(), counter.name, steps)?.0)
    }

    /// The outcome, and how many steps the pass asked for (0 if LLVM did not count).
    fn counted(&self, input: &str, pipeline: &str, name: &str, steps: u64) -> Result<(Outcome, u64), Error> {
        let limit = match steps.checked_sub(1) {
            _ if self.llvm().version().major < 19 => format!("-debug-counter={name}-skip=0,{name}-count={steps}"),
            Some(0) => format!("-debug-counter={name}=0"),
            Some(last) => format!("-debug-counter={name}=0-{last}"),
            None => format!("-debug-counter={name}={}", i32::MAX),
        };
        let attempt = match self.run_fresh(input.as_bytes(), pipeline, &[&limit, "-print-debug-counter"]) {
            // This LLVM has no such counter, and says so by refusing the option.
            Err(Error::Unusable(message) | Error::BadPipeline { message, .. }) => {
                return Ok((Outcome::Rejected(message), 0));
            }
            other => other?,
        };
        // `instcombine-visit   : {17,0-3}`
        let count = attempt.log.lines().find_map(|line| {
            line.strip_prefix(name)?.trim_start().strip_prefix(": {")?.split(',').next()?.parse().ok()
        });
        Ok((attempt.outcome, count.unwrap_or(0)))
    }

    fn counts_visits(&self, pipeline: &Pipeline) -> Result<bool, Error> {
        Ok(pipeline.is_only("instcombine")
            && self.counted(PROBE_MODULE, pipeline.adapted(), INSTCOMBINE_VISIT, 1)?.1 > 0)
    }

    /// By LLVM's spelling, in which each instruction has an indented line.
    fn visit_bound(&mut self, input: &str) -> Result<u64, Error> {
        Ok(visit_bound(self.reprint(input)?.as_deref().unwrap_or(input)))
    }

    /// Confirms a combine loop by counting. Other passes can multiply the code that InstCombine sees, so this applies
    /// only when it runs alone.
    pub(crate) fn exceeds_visit_bound(&mut self, input: &str, pipeline: &Pipeline) -> Result<Option<Hang>, Error> {
        if !self.counts_visits(pipeline)? {
            return Ok(None);
        }
        let bound = self.visit_bound(input)? * pipeline.passes().len() as u64;
        Ok(match self.counted(input, pipeline.adapted(), INSTCOMBINE_VISIT, bound)? {
            // One visit never ends, and this run had the full budget.
            (Outcome::Hung(hang), _) => Some(hang),
            (_, observed) => (observed > bound).then(|| Hang {
                phase: Phase::Pass,
                bound: Bound::Visits { bound, observed },
                frames: Vec::new(),
            }),
        })
    }

    /// Successive states of a combine loop, from stopping it after more and more visits or iterations.
    pub(crate) fn sample_by_stopping(&mut self, input: &str, pipeline: &Pipeline) -> Result<Samples, Error> {
        const STATES: u64 = 16;
        let mut samples = Samples { consecutive: true, ..Samples::default() };
        if self.counts_visits(pipeline)? {
            let settled = self.visit_bound(input)? / 100;
            for steps in settled..settled + STATES {
                let (Outcome::Finished(output), _) =
                    self.counted(input, pipeline.adapted(), INSTCOMBINE_VISIT, steps)?
                else {
                    break;
                };
                samples.states.push(output.text);
                if samples.are_enough(self.limits.output_bytes) {
                    break;
                }
            }
        } else if pipeline.is_only("instcombine") {
            for iterations in 1..=STATES / 2 {
                let option = format!("-instcombine-max-iterations={iterations}");
                match self.run_hastily(input, pipeline.adapted(), &option).map(|attempt| attempt.outcome) {
                    Ok(Outcome::Finished(output)) if !samples.are_enough(self.limits.output_bytes) => {
                        samples.states.push(output.text)
                    }
                    _ => break,
                }
            }
        }
        Ok(samples)
    }
}
