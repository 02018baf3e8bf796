//! Interpreting both sides on inputs that make loops run for longer than any bound.

use super::allowance;
use super::rung::{Rung, scaled};
use crate::refine::replay::{Refutation, Replay, Witness, replay};
use crate::semantics::Settings;
use crate::world::{Model, Sampler};

/// From this budget on, a few runs go as far as the work allows.
const PATIENT_MS: u64 = 10_000;
const LONGEST_RUNS: u64 = 2;

impl Rung<'_> {
    pub(super) fn run_long(&mut self, settings: &Settings) -> Option<Refutation> {
        let (pair, budget_ms) = (self.pair, self.budget_ms);
        let kept = pair.meter.left() / 3;
        let long = (1..=(budget_ms / 100).clamp(4, 32)).map(|seed| (Sampler::for_long_runs(pair, seed), 1));
        let longest = (1..=LONGEST_RUNS)
            .filter(|_| budget_ms >= PATIENT_MS)
            .map(|seed| (Sampler::for_longest_runs(pair, seed), 20));
        long.chain(longest).find_map(|(sampler, scale)| {
            // Each run has a share, so that one which never ends does not starve the others, nor the encoding.
            let max_work = pair.meter.left().saturating_sub(kept) / 2;
            let (fuel, max_terms) = (scale * scaled(budget_ms, 8, 4000), (scale * scaled(budget_ms, 2, 2000)) as usize);
            let settings = Settings { max_work, fuel, max_terms, ..settings.clone() };
            let witness = Witness { model: Model::new(sampler), probes: 1 };
            let refutes = replay(self.solver, pair, &settings, &witness) == Replay::Refutes;
            refutes.then(|| Refutation { witness, settings: Settings { max_work: allowance(budget_ms), ..settings } })
        })
    }
}
