//! Holds one request to its bounds. The parent looks at a child only when a read times out, so a request that ends
//! quickly pays nothing for them, and the child need not cooperate.

use std::time::Duration;

use crate::child::TICK;
use crate::halt::Halted;
use crate::usage::Usage;

const BLOCKED_LIMIT: Duration = Duration::from_secs(20);

/// Times are CPU time, so a loaded machine changes no outcome.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// Without a sign of progress, which is any write to the log.
    pub step: Duration,
    pub total: Duration,
    pub output_bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    Cpu {
        bound: Duration,
        observed: Duration,
    },
    /// It slept for this long without using the CPU.
    Blocked(Duration),
}

/// Why a child brought no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It ended, for no reason of ours.
    Closed,
    Time(Overrun),
    Memory,
    Output,
    /// Its standard error is full.
    Log,
    Halted(Halted),
}

/// The clock starts at the first tick, so it errs on the generous side.
pub struct Watch {
    pub(crate) bounds: Bounds,
    last: Option<Observation>,
}

struct Observation {
    start: Duration,
    step_start: Duration,
    cpu: Duration,
    log_size: u64,
    ticks_asleep: u32,
}

impl Watch {
    pub(crate) fn new(bounds: Bounds) -> Self {
        Self { bounds, last: None }
    }

    pub(crate) fn observe(&mut self, usage: &Usage, log_size: u64) -> Result<(), Overrun> {
        let cpu = usage.cpu;
        let first = Observation { start: cpu, step_start: cpu, cpu, log_size, ticks_asleep: 0 };
        let last = self.last.get_or_insert(first);
        if log_size != last.log_size {
            last.log_size = log_size;
            last.step_start = cpu;
        }
        last.ticks_asleep = if usage.running || cpu != last.cpu { 0 } else { last.ticks_asleep + 1 };
        last.cpu = cpu;
        for (bound, since) in [(self.bounds.step, last.step_start), (self.bounds.total, last.start)] {
            let observed = cpu.saturating_sub(since);
            if observed > bound {
                return Err(Overrun::Cpu { bound, observed });
            }
        }
        if TICK * last.ticks_asleep > BLOCKED_LIMIT { Err(Overrun::Blocked(BLOCKED_LIMIT)) } else { Ok(()) }
    }
}
