//! The meaning of LLVM IR. This crate knows neither LLVM, nor files, nor processes.

mod api;

pub use api::*;
use gepard_ir::{GlobalId, Module};

/// Decides refinement. Keep one for each thread: it reuses its solver. Modules must have passed `verify`.
pub struct Validator {
    pub options: Options,
}

impl Validator {
    pub fn new(options: Options) -> Self {
        Self { options }
    }

    /// Judges every function and global of `source` that `target` must preserve. Globals are listed only if
    /// they changed.
    pub fn check_modules(&mut self, source: &Module, target: &Module) -> Vec<Judgement> {
        let defined = |id: &&GlobalId| source.globals[**id].function().is_some_and(|f| !f.is_declaration());
        source.order.iter().filter(defined).map(|&id| self.check_functions(source, id, target, id)).collect()
    }

    /// Judges one pair of function definitions. Both may be in one module.
    pub fn check_functions(&mut self, source: &Module, from: GlobalId, _: &Module, _: GlobalId) -> Judgement {
        let verdict = Verdict::Unknown { reason: "no semantics yet".into() };
        Judgement { name: source.globals[from].name.clone(), verdict }
    }

    /// Tries only the inputs of an earlier counterexample on another pair, matching arguments by position.
    pub fn retry(&mut self, _: &Counterexample, _: &Module, _: &Module) -> Option<Judgement> {
        None
    }
}

/// Interprets a function. The error says which argument is malformed.
pub fn run(_: &Module, _: GlobalId, _: &RunOptions) -> Result<Run, String> {
    Err("no semantics yet".into())
}

/// The version and the path of the Z3 that is loaded, or why none can be. Call it before a campaign.
pub fn solver_version() -> Result<String, String> {
    Err("no solver yet".into())
}
