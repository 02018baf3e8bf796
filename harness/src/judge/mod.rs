//! One module under one pipeline: how it is read and run, the ruling on what comes of it, and the pass at fault.

mod blame;
mod describe;
mod input;
mod invocation;
mod oracle;
mod ruling;
mod run_line;
mod setup;
mod stats;
mod trials;

pub use blame::{Blame, Fold, PassRun};
pub(crate) use blame::{NO_PASS, PARSER, is_obvious};
pub use describe::{Binding, JudgedJson};
pub(crate) use input::OPTNONE_CURE;
pub use input::{Input, definitions};
pub use invocation::Invocation;
pub use oracle::{Case, Oracle, semantics_for};
pub use ruling::{Crash, Judged, Kind, Ruling};
pub(crate) use run_line::{flags_of_run_lines, passes_of_run_lines};
pub use setup::Setup;
pub use stats::Stats;
pub(crate) use trials::{Trial, Trials, names_pipelines};
