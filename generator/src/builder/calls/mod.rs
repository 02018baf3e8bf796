//! Calls of unknown functions and of helpers.

pub mod callees;
pub mod outside;
pub mod unwind;
