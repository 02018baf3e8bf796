//! LLVM's IR as data. This crate knows neither Z3, nor LLVM, nor what a program means.

mod analysis;
mod apint;
mod data;
mod layout;
mod limits;
mod parse;
mod print;
mod source;
mod spelling;
mod verify;
mod walk;

pub use analysis::{Cfg, Loops, Region};
pub use apint::ApInt;
pub use data::*;
pub use layout::DataLayout;
pub use parse::{ParseError, parse};
pub use print::FunctionPrinter;
pub use source::{clean_text, parse_bytes};
pub use verify::{VerifyError, verify};
