//! Decides whether a run that overran its CPU budget is a hang or only slow.
//!
//! The budget is short, so that real loops are reported in seconds. It is enough only together with evidence: a
//! cycle, unbounded growth, or a pass that is never slow. Otherwise the run gets a far larger budget.

use gepard_llvm::{Bound, Limits, Outcome, Phase, Pipeline};

use super::{Explanation, Shape};
use crate::error::Error;
use crate::oracle::Oracle;
use crate::verdict::Hang;

/// The factor on the budget of a run that shows no sign of looping.
const PATIENCE: u32 = 25;
/// InstCombine's analyses are all limited in depth, so up to this size it is never slow.
const SMALL_INPUT_BYTES: usize = 20_000;
/// Parts of the names of passes whose job is to make more code, so that growth proves nothing.
const EXPANDING: [&str; 11] =
    ["default", "unroll", "inline", "unswitch", "vectoriz", "scalariz", "lower", "expand", "sroa", "ipsccp", "split"];

impl Oracle {
    /// The hang with its explanation, or else how the run ended when given longer.
    pub(crate) fn examine_hang(
        &mut self,
        input: &str,
        pipeline: &Pipeline,
        mut hang: gepard_llvm::Hang,
    ) -> Result<Result<Hang, Outcome>, Error> {
        let isolated = if hang.phase == Phase::Pass { self.isolate_stuck_pass(input, pipeline)? } else { None };
        let (own_input, pass) = isolated.as_ref().map_or((input, pipeline), |(input, pass)| (input, pass));
        let explanation = match hang.phase {
            Phase::Pass => {
                // In LLVM's spelling, so that it can be compared with the samples.
                let start = self.session.disassemble(own_input.as_bytes()).unwrap_or_else(|_| own_input.to_owned());
                Explanation::from_samples(&start, &self.session.sample(own_input, pass)?)
            }
            _ => None,
        };
        let is_only = |test: &dyn Fn(&str) -> bool| pass.passes().iter().all(|name| test(name));
        let conclusive = match explanation.as_ref().map(|explanation| explanation.shape) {
            _ if !matches!(hang.bound, Bound::Cpu { .. }) => true,
            Some(Shape::Cycle | Shape::SelfReference) => true,
            Some(Shape::Growth) if is_only(&|name| !EXPANDING.iter().any(|part| name.contains(part))) => true,
            _ if hang.phase != Phase::Pass || own_input.len() > SMALL_INPUT_BYTES => false,
            _ => is_only(&|name| name.starts_with("instcombine")),
        };
        if !conclusive {
            let limits = self.session.limits();
            self.session.set_limits(Limits { pass_time: limits.pass_time * PATIENCE, ..limits });
            let outcome = self.session.confirm(input, pipeline);
            self.session.set_limits(limits);
            match outcome? {
                Outcome::Hung(longer) => hang = longer,
                ended => return Ok(Err(ended)),
            }
        }
        Ok(Ok(Hang { phase: hang.phase, bound: hang.bound, frames: hang.frames, explanation }))
    }

    /// The input and the pipeline of the one pass run that does not end, if it also overruns when run alone.
    fn isolate_stuck_pass(&mut self, input: &str, pipeline: &Pipeline) -> Result<Option<(String, Pipeline)>, Error> {
        if crate::blame::is_single_pass(pipeline) {
            return Ok(None);
        }
        let Some(step) = self.failing_step(input, pipeline, true)? else { return Ok(None) };
        for pass in self.session.pipelines_for(&step, pipeline)? {
            if self.session.try_run(&step.input, &pass)?.is_none() {
                return Ok(Some((step.input.to_string(), pass)));
            }
        }
        Ok(None)
    }
}
