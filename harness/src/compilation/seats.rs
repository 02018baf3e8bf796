//! One budget of memory for all the compilations of a build, each of which has its own gepard.

use std::fs::{self, File};
use std::thread;
use std::time::Duration;

use gepard_process::{Allowance, Resources};
use rustix::fs::{FlockOperation, flock};

use crate::chain::Cache;
use crate::error::Error;

/// The budget is divided into as many parts of at least this size as there are cores.
const LEAST_BYTES: u64 = 1 << 30;
const PAUSE: Duration = Duration::from_millis(100);

/// The right to a part of the budget. The kernel gives it back however the process ends.
pub struct Seat {
    _lock: File,
    pub resources: Resources,
}

impl Seat {
    /// Waits for one. `memory_bytes` is the whole budget, if the user named one.
    pub fn take(memory_bytes: Option<u64>) -> Result<Self, Error> {
        let whole = Resources::new(Allowance { memory_bytes, ..Allowance::default() });
        let count = (whole.total_bytes() / LEAST_BYTES).clamp(1, whole.jobs() as u64);
        let folder = Cache::home().unwrap_or_else(std::env::temp_dir).join("seats");
        fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
        loop {
            for path in (0..count).map(|number| folder.join(number.to_string())) {
                let lock = File::create(&path).map_err(Error::at(&path))?;
                if flock(&lock, FlockOperation::NonBlockingLockExclusive).is_ok() {
                    // It takes the place of one job of the build, so it runs no more.
                    let allowance =
                        Allowance { memory_bytes: Some(whole.total_bytes() / count), jobs: Some(1), time: None };
                    return Ok(Self { _lock: lock, resources: Resources::new(allowance) });
                }
            }
            thread::sleep(PAUSE);
        }
    }
}
