//! Calls to code that is not followed, and the other events.

pub mod slots;
pub mod unchecked;
pub mod unknown;
pub mod volatile;
