//! The meaning of LLVM IR: an interpreter, and a checker of refinement over Z3. This crate knows neither LLVM, nor
//! files, nor processes.
//!
//! ```
//! use gepard_ir::{Version, parse};
//! use gepard_validator::{Options, Validator};
//!
//! let source = parse("define i8 @f(i8 %x) {\n %r = add i8 %x, 1\n ret i8 %r\n}").unwrap();
//! let target = parse("define i8 @f(i8 %x) {\n %r = add nsw i8 %x, 1\n ret i8 %r\n}").unwrap();
//! let mut validator = Validator::new(Options::new(Version::DEFAULT));
//! assert_eq!(validator.check_modules(&source, &target)[0].verdict.word(), "incorrect");
//! assert_eq!(validator.check_modules(&target, &source)[0].verdict.word(), "correct");
//! ```

mod api;
mod approximation;
mod check;
mod contract;
mod counterexample;
mod explain;
mod interpret;
mod loops;
mod reason;
mod refine;
mod semantics;
mod side;
mod solver;
mod stats;
mod term;
mod value;
mod world;

pub use api::*;
pub use approximation::Approximation;
pub use check::{Decide, MODULE, Modules, Review, Roots, Task, Validator};
pub use counterexample::{Counterexample, Fault, Given, GivenObject, KnownFold, Setting};
pub use interpret::run;
pub use reason::{Reason, ReasonKind};
pub use semantics::is_library_function;
pub use side::{Side, Unsupported};
pub use stats::Stats;

/// The version and the path of the Z3 that is loaded, or why none can be. Call it before a campaign.
pub fn solver_version() -> Result<String, String> {
    let library = gepard_smt::Library::get().map_err(ToString::to_string)?;
    Ok(format!("{} ({})", library.version, library.path.display()))
}
