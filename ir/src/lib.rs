//! LLVM's IR as data. This crate knows neither Z3, nor LLVM, nor what a program means.

mod analysis;
mod apint;
mod data;
mod layout;
mod print;
mod spelling;

pub use analysis::{Cfg, Loops, Region};
pub use apint::ApInt;
pub use data::*;
pub use layout::DataLayout;
pub use print::FunctionPrinter;
