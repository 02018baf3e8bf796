//! Joins LLVM, the generator and the validator. This crate does not know the terminal; it returns results that can
//! describe themselves as text and as JSON.
//!
//! [`judge::Oracle`] is the centre: it runs a pipeline on a module and says what came of it. Each room uses only those
//! above it in this list.
//!
//! | Room | Its job |
//! |---|---|
//! | [`text`], [`files`] | Printed IR and markup as text; the user's files |
//! | [`diagnose`] | Why LLVM does not end, from LLVM alone |
//! | [`judge`] | One module under one pipeline: its ruling, and the pass at fault |
//! | [`chain`] | A pipeline as a chain of pass runs |
//! | [`check`], [`compilation`], [`oracles`], [`store`] | `gepard check`; `gepard cc`; the oracles beside refinement; findings on disk |
//! | [`reduce`], [`replay`] | Shrinking a finding; running it again |
//! | [`patch`] | What a diff of LLVM gives a campaign to aim at |
//! | [`campaign`] | Many cases on many threads |
//! | [`report`] | Campaigns as pages, and merged |

pub mod campaign;
pub mod chain;
pub mod check;
pub mod compilation;
pub mod diagnose;
mod error;
pub mod files;
pub mod judge;
pub mod oracles;
pub mod patch;
pub mod reduce;
pub mod replay;
pub mod report;
pub mod store;
pub mod text;

pub use error::Error;
