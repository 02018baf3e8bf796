//! Spellings that the parser and the printer must agree on.

pub mod float;
pub mod keywords;
pub mod name;
