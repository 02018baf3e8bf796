//! How much a run may use. Budgets are CPU time, so a loaded machine changes no outcome.

use std::time::Duration;

use gepard_process::Bounds;

/// Limits on one run of a pipeline.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// CPU time that one pass run on a small input may take before it is a hang. Larger inputs get a multiple.
    pub pass_time: Duration,
    /// The factor on that for a run that shows no sign of looping.
    pub patience: u32,
    /// What a run may allocate, if the command's memory has room for that.
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { pass_time: Duration::from_millis(600), patience: 25, memory_bytes: 4 << 30, output_bytes: 32 << 20 }
    }
}

/// Each time the input grows by this much, the time budgets grow by their value for an empty input.
const BYTES_PER_UNIT: f64 = 100_000.0;

impl Limits {
    /// For starting up, which for a debug build costs about as much as reading a large module.
    pub(crate) fn start_up() -> Bounds {
        Self::default().full(1 << 20)
    }

    /// For the first try, which only picks suspects and so can be short.
    pub(crate) fn first_try(&self, input_bytes: usize) -> Bounds {
        let full = self.full(input_bytes);
        let time = full.step / 4 - self.pass_time / 6;
        Bounds { step: time, total: time, ..full }
    }

    /// For a closer look at a run that is known to hang, which need not be waited for again.
    pub(crate) fn hasty(&self, input_bytes: usize) -> Bounds {
        Bounds { step: self.first_try(input_bytes).step + self.pass_time / 6, ..self.full(input_bytes) }
    }

    /// For the run whose outcome is reported.
    pub(crate) fn full(&self, input_bytes: usize) -> Bounds {
        let scale = 1.0 + input_bytes as f64 / BYTES_PER_UNIT;
        let step = self.pass_time.mul_f64(scale);
        let output_bytes = self.output_bytes + 8 * input_bytes as u64;
        Bounds { step, total: step * 5, output_bytes }
    }
}

/// The number of InstCombine visits past which a run on `input` is a combine loop. A finite run visits each
/// instruction a few times.
pub(crate) fn visit_bound(input: &str) -> u64 {
    20_000 + 500 * input.lines().filter(|line| line.starts_with([' ', '\t'])).count() as u64
}
