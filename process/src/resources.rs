//! The memory, the jobs and the time of one command.

use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use rustix::process::{Resource, setrlimit};

use crate::Error;
use crate::child::Child;
use crate::halt::{Halt, Halted};
use crate::limits::{Inherited, Limits, Need, machine_bytes, soft_limit};
use crate::pool::{LEAST_SHARE, Pool, Portion};
use crate::process::Process;
use crate::usage::own_data_bytes;

const GIB: u64 = 1 << 30;
/// The parent's code and the stack of its first thread, which the kernel's limit on data does not count.
const OWN_CODE_BYTES: u64 = 24 << 20;
/// What a parsed module may take for each byte of its text.
const BYTES_PER_TEXT_BYTE: u64 = 40;
/// What the parent needs besides its modules.
const OWN_BASE_BYTES: u64 = 96 << 20;

/// What the user asked for. The default is what suits the machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    /// For this process and all its children together. It is at least [`Resources::LEAST_BYTES`].
    pub memory_bytes: Option<u64>,
    pub jobs: Option<usize>,
    pub time: Option<Duration>,
}

/// Cheap to clone and to share between threads.
#[derive(Clone)]
pub struct Resources(Arc<Shared>);

struct Shared {
    total_bytes: u64,
    jobs: usize,
    inherited: Inherited,
    pool: Arc<Pool>,
    own: Mutex<Own>,
}

/// The parent's part.
struct Own {
    bytes: u64,
    is_confined: bool,
}

impl Default for Resources {
    fn default() -> Self {
        Self::new(Allowance::default())
    }
}

impl Resources {
    pub const LEAST_BYTES: u64 = LEAST_SHARE / 3 * 4;
    /// For a thread of the parent. Stacks count as its memory.
    pub const STACK_BYTES: usize = 8 << 20;

    pub fn new(allowance: Allowance) -> Self {
        let asked_jobs = allowance.jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
        let suited = || (asked_jobs as u64).saturating_add(4).saturating_mul(GIB).min(machine_bytes() / 2);
        let total_bytes = allowance.memory_bytes.unwrap_or_else(suited).max(Self::LEAST_BYTES);
        let own_bytes = total_bytes / 4;
        let pool_bytes = total_bytes - own_bytes;
        // A job whose workers do not fit would only drive out those of the others.
        let jobs = (asked_jobs as u64).min(pool_bytes / (2 * LEAST_SHARE)).max(1);
        let halt = Halt::at(allowance.time.map(|time| Instant::now() + time));
        Self(Arc::new(Shared {
            total_bytes,
            jobs: jobs as usize,
            inherited: Inherited::read(),
            pool: Arc::new(Pool::new(pool_bytes, jobs, halt)),
            own: Mutex::new(Own { bytes: own_bytes, is_confined: false }),
        }))
    }

    /// As many as were asked for, or as the memory has room for.
    pub fn jobs(&self) -> usize {
        self.0.jobs
    }

    pub fn total_bytes(&self) -> u64 {
        self.0.total_bytes
    }

    pub fn halt(&self) -> &Halt {
        &self.0.pool.halt
    }

    /// The parent's part before any room is made.
    pub fn own_bytes(&self) -> u64 {
        (self.0.total_bytes / 4).min(self.0.inherited.data)
    }

    /// How much IR text each job can take in from a child, beyond what room has been made for.
    pub fn text_bytes_per_job(&self) -> u64 {
        self.own_bytes() / BYTES_PER_TEXT_BYTE / self.0.jobs as u64
    }

    /// Has the kernel hold this process to its part. For a program, not for a library.
    pub fn confine_this_process(&self) -> io::Result<()> {
        let mut own = self.0.own.lock().unwrap_or_else(PoisonError::into_inner);
        own.is_confined = true;
        self.enforce(&own)
    }

    fn enforce(&self, own: &Own) -> io::Result<()> {
        if own.is_confined {
            let data = (own.bytes - OWN_CODE_BYTES).min(self.0.inherited.data);
            setrlimit(Resource::Data, soft_limit(Resource::Data, data))?;
        }
        Ok(())
    }

    fn needed_for(text_bytes: u64) -> u64 {
        text_bytes.saturating_mul(BYTES_PER_TEXT_BYTE).saturating_add(OWN_BASE_BYTES)
    }

    /// Whether room can be made for the parent to hold this much IR text parsed.
    pub fn has_room(&self, text_bytes: u64) -> bool {
        Self::needed_for(text_bytes) <= (self.0.total_bytes / 2).min(self.0.inherited.data)
    }

    /// Moves memory from the pool to the parent, up to half of the whole, for it to hold this much IR text parsed.
    pub fn make_room(&self, text_bytes: u64) -> Result<(), Error> {
        self.grow_to(Self::needed_for(text_bytes).min(self.0.total_bytes / 2))
    }

    /// While `work` waits for a child, the pool has the room that was made for the parent and is not in use.
    pub fn lending_room<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let mut own = self.0.own.lock().unwrap_or_else(PoisonError::into_inner);
        let before = own.bytes;
        let needed = own_data_bytes().map_or(before, |bytes| bytes + OWN_BASE_BYTES);
        own.bytes = needed.max(self.0.total_bytes / 4).min(before);
        self.enforce(&own)?;
        self.0.pool.deposit(before - own.bytes);
        drop(own);
        let result = work()?;
        self.grow_to(before).map(|()| result)
    }

    fn grow_to(&self, wanted: u64) -> Result<(), Error> {
        let mut own = self.0.own.lock().unwrap_or_else(PoisonError::into_inner);
        if wanted > own.bytes {
            own.bytes += self.0.pool.withdraw(wanted - own.bytes)?;
            self.enforce(&own)?;
        }
        Ok(())
    }

    /// For a worker that is to hold this much IR text parsed, and to work on it.
    pub fn portion_for(&self, text_bytes: u64) -> Portion {
        let fits = text_bytes.saturating_mul(3 * BYTES_PER_TEXT_BYTE) <= self.0.pool.size(Portion::Share);
        if fits { Portion::Share } else { Portion::Whole }
    }

    /// Takes memory that no one process answers for out of the pool. False if that would cost over a quarter of it.
    pub fn set_aside(&self, bytes: u64) -> Result<bool, Halted> {
        let pool = &self.0.pool;
        let spare = pool.size(Portion::Whole).saturating_sub(LEAST_SHARE);
        Ok(bytes <= spare / 4 && pool.withdraw(bytes)? == bytes)
    }

    /// Whether the whole pool would let a program allocate or log more than a share does.
    pub fn whole_is_more(&self, need: Need) -> bool {
        let [share, whole] = [Portion::Share, Portion::Whole]
            .map(|portion| Limits::new(self.0.pool.size(portion), need, self.0.inherited));
        whole.data > share.data || whole.log > share.log
    }

    /// Waits for the memory, and starts `command` within it.
    pub fn spawn(&self, command: Command, portion: Portion, need: Need) -> Result<Process, Error> {
        let grant = self.0.pool.take(self.0.pool.size(portion))?;
        let limits = Limits::new(grant.bytes, need, self.0.inherited);
        Ok(Process::new(Child::spawn(command, need.streams, limits.for_kernel())?, grant, limits))
    }
}

impl fmt::Debug for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} MiB for {} jobs", self.0.total_bytes >> 20, self.0.jobs)
    }
}
