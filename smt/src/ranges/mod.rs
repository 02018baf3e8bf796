//! The ranges and the known bits of terms.

mod knowledge;
mod span;
mod values;

pub use knowledge::{Knowledge, MAX_TURNS, Shifted};
pub use span::Span;
pub use values::{MAX_BITS, Values, mask};
