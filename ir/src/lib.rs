//! LLVM's IR as data. This crate knows neither Z3, nor LLVM, nor what a program means.

mod apint;
mod data;

pub use apint::ApInt;
pub use data::*;
