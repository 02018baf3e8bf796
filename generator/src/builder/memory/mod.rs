//! Objects and accesses. `shapes`, `access`, `offsets` and `bulk` work on given places, `allocation`, `fields` and
//! `places` choose places, and the rest are the values and effects that are made of both.

pub mod access;
pub mod allocation;
pub mod atomics;
pub mod bulk;
pub mod cursors;
pub mod fields;
pub mod internals;
pub mod lifetimes;
pub mod loads;
pub mod offsets;
pub mod places;
pub mod scopes;
pub mod shapes;
pub mod stores;
pub mod transfers;
