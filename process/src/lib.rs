//! Child processes that share one memory budget and cannot outlive their parent. Linux only.
//!
//! [`Resources`] divides the budget: a quarter is the parent's own, and the rest is a pool. A child is started with a
//! grant from the pool, which the kernel holds it to, so the budget holds however fast it allocates and while the parent
//! is suspended. A grant is a [`Portion`]: a share, of which each job can have one at a time, or the whole pool, for a
//! second try alone. A worker that waits for its next request is [`Resting`]. It then counts only for what it holds,
//! and is ended if another needs the room.
//!
//! A thread must let its process rest or end before it starts another. Waiting for memory then cannot deadlock.

mod allocator;
mod child;
mod halt;
mod limits;
mod pool;
mod process;
mod resources;
mod usage;
mod watch;
mod worker;

pub use allocator::Allocator;
pub use child::{SharedFile, Streams};
pub use halt::{Halt, Halted};
pub use limits::{Confinement, Need};
pub use pool::Portion;
pub use process::{Process, Resting};
pub use resources::{Allowance, Resources};
pub use watch::{Bounds, Overrun, Stop, Watch};
pub use worker::{Channel, Role};

/// Why no process was started.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Halted(#[from] Halted),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
