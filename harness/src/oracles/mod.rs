//! The oracles that a campaign runs on request, beside refinement. Each looks at one case in its own way.

mod aliasing;
mod canonical;
#[doc(hidden)]
pub mod closed;
mod driver;
mod exhibit;
mod ledger;
mod native;

use gepard_ir::Module;
use gepard_llvm::{Outcome, Pipeline};

pub use exhibit::exhibit;
pub use ledger::Ledger;

use crate::error::{Error, refusable};
use crate::judge::{Input, Oracle};
use crate::text::stable_hash;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Extra {
    /// Two spellings of one computation should be optimized to the same.
    Canonical,
    /// Weaker alias metadata should never be optimized better.
    Alias,
    /// The processor should compute what the interpreter does, before and after the passes.
    Native,
}

/// What an extra oracle makes of a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Examination {
    /// The case or its pipeline is not of a kind that the oracle can say anything about.
    Skipped,
    Agreed,
    Remarked(Remark),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// One line, which remarks of one cause share.
    pub cause: String,
    /// Whether the passes made wrong code, and did not only miss something.
    pub is_bug: bool,
    /// The modules that show it, each with a file name.
    pub files: Vec<(&'static str, String)>,
}

impl Extra {
    /// `passes` must be known to end on `input`. `bytes` decide what else is tried.
    pub fn examine(self, oracle: &mut Oracle, input: &Input, passes: &str, bytes: &[u8]) -> Result<Examination, Error> {
        let pipeline = oracle.session.pipeline(passes)?;
        let names = |wanted: &[&str]| passes.split([',', '(', ')', '<']).any(|name| wanted.contains(&name));
        match self {
            Self::Canonical if names(canonical::PASSES) => canonical::examine(oracle, input, &pipeline, bytes),
            Self::Alias if names(aliasing::PASSES) => aliasing::examine(oracle, input, &pipeline, bytes),
            Self::Native => native::examine(oracle, input, &pipeline, bytes),
            _ => Ok(Examination::Skipped),
        }
    }
}

/// What each of `extras` makes of one case. A bug that `baseline` has too is only remarked on.
pub(crate) fn examine_all(
    extras: &[Extra],
    oracle: &mut Oracle,
    mut baseline: Option<&mut Oracle>,
    input: &Input,
    passes: &str,
) -> Result<Vec<(Extra, Examination)>, Error> {
    let mut all = Vec::new();
    for &extra in extras {
        let bytes = gepard_generator::seed_bytes(stable_hash(&input.text).into(), 0);
        let mut examination = extra.examine(oracle, input, passes, &bytes)?;
        if let Examination::Remarked(remark @ Remark { is_bug: true, .. }) = &mut examination
            && let Some(baseline) = &mut baseline
            && refusable(baseline.session.use_options(oracle.session.asked_options()))?.is_ok()
            && let Ok(Examination::Remarked(Remark { is_bug: true, .. })) =
                refusable(extra.examine(baseline, input, passes, &bytes))?
        {
            remark.cause.push_str(", as in the baseline");
            remark.is_bug = false;
        }
        all.push((extra, examination));
    }
    Ok(all)
}

/// What `pipeline` makes of `module`. A crash or a hang on it is left for the campaign's own cases to find.
fn optimized(oracle: &mut Oracle, module: &Module, pipeline: &Pipeline) -> Result<Option<Input>, Error> {
    Ok(match oracle.session.try_run(&module.print(oracle.version()), pipeline)? {
        Some(Outcome::Finished(output)) => Input::parse("", &output.text).ok().filter(|it| it.unreadable.is_empty()),
        _ => None,
    })
}
