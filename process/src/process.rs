//! A child together with its grant of memory.

use std::io::{ErrorKind, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Resource, Signal};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::child::{Child, TICK};
use crate::halt::Halted;
use crate::limits::{Limits, soft_limit};
use crate::pool::{Grant, Pool};
use crate::usage::Usage;
use crate::watch::{Bounds, Overrun, Stop, Watch};
use crate::worker::{frame, unframe};

/// More CPU time than passes between two lines of a stack dump.
const STACK_DUMP_PAUSE: Duration = Duration::from_millis(100);
/// How long a child may take to end once it has closed its output.
const EXIT_TIME: Duration = Duration::from_secs(3);
const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
/// What Rust, LLVM, Z3, C++ and the loader say when an allocation fails.
const OUT_OF_MEMORY: [&str; 6] = [
    "memory allocation of ",
    "out of memory",
    "bad_alloc",
    "annot allocate memory",
    "failed to map segment",
    "cannot map zero-fill pages",
];
/// A stack dump may follow those words.
const LAST_WORDS_BYTES: u64 = 256 << 10;

pub struct Process {
    /// First, so that it has ended when its grant is returned.
    child: Child,
    grant: Grant,
    limits: Limits,
    received: Vec<u8>,
    cpu_limit_seconds: u64,
}

/// A worker between two requests.
pub struct Resting {
    pool: Arc<Pool>,
    ticket: u64,
    grant_bytes: u64,
    limits: Limits,
    cpu_limit_seconds: u64,
}

impl Resting {
    /// `None` if it was ended to make room for another.
    pub fn wake(self) -> Result<Option<Process>, Halted> {
        let Self { limits, cpu_limit_seconds, .. } = self;
        let roused = self.pool.rouse(self.ticket, self.grant_bytes)?;
        Ok(roused.map(|(child, grant)| Process { cpu_limit_seconds, ..Process::new(child, grant, limits) }))
    }
}

impl Drop for Resting {
    fn drop(&mut self) {
        self.pool.dismiss(self.ticket);
    }
}

impl Process {
    pub(crate) fn new(child: Child, grant: Grant, limits: Limits) -> Self {
        Self { child, grant, limits, received: Vec::new(), cpu_limit_seconds: 0 }
    }

    /// How much it may allocate.
    pub fn data_bytes(&self) -> u64 {
        self.limits.data
    }

    /// For a worker that has answered all its requests. One that has grown large is ended instead, so that little
    /// depends on what it did before.
    pub fn rest(self) -> Option<Resting> {
        let Self { child, grant, limits, cpu_limit_seconds, .. } = self;
        let most = limits.need.code_bytes + limits.data / 2;
        let Some(held) = child.held_bytes().filter(|held| *held <= most.min(grant.bytes)) else {
            drop(child);
            return None;
        };
        let ticket = grant.pool.lay_down(child, held);
        Some(Resting { pool: grant.pool.clone(), ticket, grant_bytes: grant.bytes, limits, cpu_limit_seconds })
    }

    /// Starts the clock for a request, or for a phase of one. The kernel gets a looser limit, for when we cannot look.
    pub fn watch(&mut self, bounds: Bounds) -> Watch {
        let allowed = 2 * bounds.total.as_secs() + 2;
        let needed = self.child.cpu_time().as_secs() + allowed;
        if !(needed..=needed + allowed).contains(&self.cpu_limit_seconds) {
            self.cpu_limit_seconds = needed + allowed;
            let seconds = self.cpu_limit_seconds.min(self.limits.inherited.cpu_seconds);
            self.child.limit(Resource::Cpu, soft_limit(Resource::Cpu, seconds));
        }
        Watch::new(bounds)
    }

    /// A dead child is no error here: the next read reports it.
    pub fn send(&mut self, message: &impl Serialize) {
        let _ = self.child.socket.write_all(&frame(message));
    }

    /// The next message of a worker.
    pub fn receive<T: DeserializeOwned>(&mut self, watch: &mut Watch) -> Result<T, Stop> {
        loop {
            match unframe(&mut self.received) {
                Some(Ok(message)) => return Ok(message),
                // Only a worker whose memory is corrupt garbles a message.
                Some(Err(_)) => return Err(Stop::Closed),
                None => self.read(watch)?,
            }
        }
    }

    /// What a program prints, and why no more came.
    pub fn read_to_end(&mut self, watch: &mut Watch) -> (Vec<u8>, Stop) {
        loop {
            if let Err(stop) = self.read(watch) {
                return (std::mem::take(&mut self.received), stop);
            }
        }
    }

    fn read(&mut self, watch: &mut Watch) -> Result<(), Stop> {
        let mut chunk = [0; 16 << 10];
        loop {
            match self.child.socket.read(&mut chunk) {
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    let usage = self.look()?;
                    watch.observe(&usage, self.child.log_size()).map_err(Stop::Time)?;
                }
                Ok(0) | Err(_) => return Err(self.cause_of_end(watch)),
                Ok(count) => {
                    self.received.extend(&chunk[..count]);
                    let is_too_much = self.received.len() as u64 > watch.bounds.output_bytes;
                    return if is_too_much { Err(Stop::Output) } else { Ok(()) };
                }
            }
        }
    }

    fn look(&self) -> Result<Usage, Stop> {
        self.grant.pool.halt.check().map_err(Stop::Halted)?;
        let usage = Usage::of(self.child.id());
        if usage.resident_bytes > self.limits.resident { Err(Stop::Memory) } else { Ok(usage) }
    }

    /// Tells the kernel's limits from the child's own faults.
    fn cause_of_end(&mut self, watch: &Watch) -> Stop {
        let status = self.finish();
        if let Err(halted) = self.grant.pool.halt.check() {
            return Stop::Halted(halted);
        }
        let signal = status.and_then(|status| status.signal());
        if status.is_some_and(|status| status.success()) {
            Stop::Closed
        } else if signal == Some(libc::SIGXCPU) {
            Stop::Time(Overrun::Cpu { bound: watch.bounds.total, observed: 2 * watch.bounds.total })
        } else if signal == Some(libc::SIGXFSZ) || self.child.log_size() >= self.limits.log.max(1) {
            Stop::Log
        } else if self.says_out_of_memory() {
            Stop::Memory
        } else {
            Stop::Closed
        }
    }

    fn says_out_of_memory(&self) -> bool {
        // The log may quote a module, whose strings and names can hold anything.
        let is_quoted = |line: &str| line.starts_with(['@', '!', ';']) || line.contains(['%', '"']);
        let log = self.child.log(LAST_WORDS_BYTES);
        log.lines().any(|line| OUT_OF_MEMORY.iter().any(|words| line.contains(words)) && !is_quoted(line))
    }

    /// Waits for a program to end. `None` if it has not after `patience` on the clock.
    pub fn wait(&mut self, patience: Duration) -> Result<Option<ExitStatus>, Stop> {
        let start = Instant::now();
        while self.child.status().is_none() && start.elapsed() < patience {
            sleep((start.elapsed() / 8).clamp(SHORTEST_PAUSE, TICK));
            if start.elapsed() > TICK {
                self.look()?;
            }
        }
        Ok(self.child.status())
    }

    /// Asks the child to print its stack and die. Some programs print it and then carry on, so a child that has printed
    /// and keeps running is killed.
    pub fn abort(&mut self) {
        let before = self.child.log_size();
        let (mut printed, mut printed_at) = (before, Duration::ZERO);
        self.child.signal(Signal::ABORT);
        self.end_after(|child| {
            let cpu = Usage::of(child.id()).cpu;
            if child.log_size() != printed {
                printed = child.log_size();
                printed_at = cpu;
            }
            printed == before || cpu.saturating_sub(printed_at) < STACK_DUMP_PAUSE
        });
    }

    /// Waits for a child that is about to exit, and kills it if it does not.
    pub fn finish(&mut self) -> Option<ExitStatus> {
        self.end_after(|_| true)
    }

    fn end_after(&mut self, mut is_worth_waiting: impl FnMut(&Child) -> bool) -> Option<ExitStatus> {
        let (start, mut pause) = (Instant::now(), SHORTEST_PAUSE);
        let has_time = |grant: &Grant| start.elapsed() < EXIT_TIME && grant.pool.halt.check().is_ok();
        while self.child.status().is_none() && has_time(&self.grant) && is_worth_waiting(&self.child) {
            sleep(pause);
            pause = (pause * 2).min(TICK);
        }
        self.child.kill()
    }

    /// What it wrote to standard error.
    pub fn log(&self) -> String {
        self.child.log(u64::MAX)
    }
}
