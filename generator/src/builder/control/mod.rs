//! Values and effects with control flow of their own.

pub mod branches;
pub mod loops;
pub mod switches;
