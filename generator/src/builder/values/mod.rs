//! The forms of values that need no control flow, by type.

pub mod addresses;
pub mod aggregates;
pub mod conditions;
pub mod floats;
pub mod idioms;
pub mod integers;
pub mod selects;
pub mod vectors;
