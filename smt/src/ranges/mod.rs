//! The ranges and the known bits of terms.

mod knowledge;
mod values;

pub use knowledge::{Knowledge, MAX_TURNS, Shifted};
pub use values::{MAX_BITS, Span, Values, mask, scaled};
