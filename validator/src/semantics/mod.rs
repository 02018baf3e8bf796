//! The meaning of instructions, written once for the encoder and the interpreter.
//!
//! `control` visits blocks in topological order, each under its path condition (the guard), and unrolls loops. In a
//! concrete world every guard is true or false, so it simply runs the program. UB is a result like any other.
//!
//! Two things keep approximations honest. A *doubt* marks runs on which a difference may be the model's fault, so it
//! turns a refutation into `unknown`. A *gap* marks something that the model does not compare, so it does the same
//! to a proof.
//!
//! Each module uses only those above it:
//!
//! | Module | Its state |
//! |---|---|
//! | `settings`, `metadata`, `plan`, `lifetimes` | None that a run changes |
//! | `context` | The current path and instruction, and the ledger of UB, doubts and choices |
//! | `memory`, `compare` | The objects, and the log of writes |
//! | `operations`, `constant` | None, but for a cache of constants |
//! | `attributes` | What the running functions promise, and the accesses that must not overlap |
//! | `access` | The monitor, which holds those two and checks each access against them |
//! | `calls` | The calls that are not followed, and the slots lent to them |
//! | `intrinsics`, `library`, `atomic` | What type tests have shown |
//! | `outcome`, `control` | Frames and values |

mod access;
mod atomic;
mod attributes;
mod calls;
pub mod compare;
mod constant;
mod context;
mod control;
mod intrinsics;
mod library;
mod lifetimes;
pub mod memory;
mod metadata;
mod operations;
mod outcome;
mod plan;
mod settings;

pub use attributes::abi::Abi;
pub use attributes::aliasing::{Tagged, TaggedCall, Tags, are_types_apart};
pub use attributes::{Access, Flow, TagKeys, TagPaths, is_plain_tag};
pub use calls::{Argument, CallRecord};
pub use context::{ChoiceNote, Stop};
pub use control::{
    Arrival, Cell, Guide, Observation, Role, Segment, Slot, Start, Station, Stations, Stepper, can_apply,
    evaluate_initializer, execute,
};
pub use intrinsics::integer::{max, min};
pub use library::{ERRNO_LOCATIONS, is_library_function, walks_strings, with_known_contracts};
pub use lifetimes::{Lifetime, markers_are_plain};
pub use metadata::{key_of, nodes, tuple};
pub use operations::algebra::Offers;
pub use operations::encoding;
pub use operations::integer::less;
pub use outcome::{Coverage, Outcome, Step};
pub use plan::{Plan, loop_property, possible_successors};
pub use settings::Settings;
