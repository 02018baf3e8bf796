//! Runs real LLVM passes on IR text and survives whatever they do. Text goes in and text comes out: this crate
//! does not know what a program means, and no LLVM is needed to build it.
//!
//! An [`Llvm`] describes one installation. Each thread opens a [`Session`] on it, which keeps a worker process with
//! libLLVM loaded, or drives an `opt` binary. Linux only.
//!
//! ```
//! use gepard_llvm::{Llvm, Outcome, Session, Settings};
//!
//! let mut session = Session::new(&Llvm::open(None, &Settings::default())?);
//! let pipeline = session.pipeline("instcombine")?;
//! let input = "define i8 @f(i8 %x) {\n  %y = mul i8 %x, 2\n  ret i8 %y\n}\n";
//! let Outcome::Finished(output) = session.run(input, &pipeline)? else { panic!("instcombine failed") };
//! assert!(output.text.contains("shl i8 %x, 1"));
//! # Ok::<(), gepard_llvm::Error>(())
//! ```

mod attempt;
mod budget;
mod coverage;
mod crash;
mod dumps;
mod error;
mod install;
mod launch;
mod library;
mod locate;
mod names;
mod opt;
mod outcome;
mod protocol;
mod session;
mod version;
mod worker;

pub use budget::Limits;
pub use dumps::{Dump, Lines, Optimizer, PassRun};
pub use error::Error;
pub use install::{Llvm, Settings};
pub use locate::installations;
pub use outcome::{Bound, Crash, Execution, Hang, Outcome, Output, Phase, Samples, Timings};
pub use session::{Counter, Pipeline, Session, Step, Trace, link};
pub use version::Version;
