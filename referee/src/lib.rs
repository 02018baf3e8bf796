//! The validator, in worker processes that can be lost. IR text goes in and verdicts come out.
//!
//! A worker is held to a share of the command's memory and, as a backstop behind the validator's own count of work, to
//! some CPU time. A small question is first put to one worker whole. If that is lost, or the question is large, it is
//! taken apart into [tasks](gepard_validator::Task). A task that dies runs again with all the memory, and if it dies
//! again it alone is `unknown`.
//!
//! ```
//! use gepard_referee::{Question, Referee};
//! use gepard_validator::Options;
//!
//! let mut referee = Referee::new(&Default::default(), Options::new(gepard_ir::Version::DEFAULT));
//! let returning = |value| format!("define i8 @f(i8 %x) {{\n  %y = sub i8 %x, %x\n  ret i8 {value}\n}}\n");
//! let verdicts = referee.judge(&Question::modules(&returning("%y"), &returning("0")))?;
//! assert_eq!(verdicts[0].verdict.word(), "correct");
//! # Ok::<(), gepard_process::Error>(())
//! ```

mod docket;
mod guard;
mod in_order;
mod protocol;
mod question;
mod referee;
mod remote;
mod worker;

pub use docket::name_of_whole;
pub use guard::panic_message;
pub use question::{Question, Subjects};
pub use referee::{News, NoRun, Referee, obstacle};
pub use remote::reason_for;
