//! What attributes and metadata claim of values, and promise of functions.

pub mod claims;
pub mod contract;
pub mod flow;
pub mod promise;
