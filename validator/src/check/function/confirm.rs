//! From a suspect to a refutation that replays.

use super::Decision;
use super::rung::Rung;
use crate::refine::obligation::Runs;
use crate::refine::replay::{Refutation, Replay, Witness, replay, share_answers};
use crate::refine::search::Search;
use crate::refine::shrink::simpler_witnesses;
use crate::semantics::Settings;
use crate::term::Tape;
use crate::world::Model;
use crate::{Approximation, Reason};

const SAMPLED_TESTS: u64 = 400;
const SAMPLED_SUSPECTS: usize = 8;
const SAMPLED_RUNS: u64 = 16;

impl Rung<'_> {
    /// After a suspect that was not confirmed: the others that tests find, and then any inputs, since the interpreter knows
    /// more than the encoding, such as the values of `sin`.
    pub(super) fn try_others(
        &mut self,
        runs: &Runs,
        search: &Search,
        settings: &Settings,
        doubt: Option<Approximation>,
    ) -> Decision {
        let (pair, failure) = (self.pair, search.failure());
        let next = |from: u64| search.test(failure, from..SAMPLED_TESTS);
        let refute = || {
            let suspects =
                std::iter::successors(next(0), |(seed, _)| next(seed + 1)).take(SAMPLED_SUSPECTS).map(|it| it.1);
            let mut models = suspects.chain((0..SAMPLED_RUNS).map(|seed| Model::new(search.sampler(seed))));
            models.find_map(|model| match self.confirm(runs, search, settings, Witness { model, probes: 1 }) {
                (witness, Replay::Refutes) => Some(witness),
                _ => None,
            })
        };
        match pair.meter.within(pair.meter.left() / 8, refute) {
            Ok(Some(witness)) => Decision::Refuted(Box::new(Refutation { witness, settings: settings.clone() })),
            _ => Decision::Unknown(
                doubt.map(Reason::Doubt).or(runs.gap().map(Reason::Gap)).unwrap_or(Reason::Unconfirmed),
            ),
        }
    }

    /// A replay may fail, or have a doubt, only through inputs that the formula left open. So it is tried again with the
    /// plainest of those.
    pub(super) fn confirm(
        &mut self,
        runs: &Runs,
        search: &Search,
        settings: &Settings,
        witness: Witness,
    ) -> (Witness, Replay) {
        let mut plain = witness.clone();
        let replayed = replay(self.solver, self.pair, settings, &witness);
        if replayed != Replay::Refutes {
            plain.model.fix_all(&Tape::new(&runs.world.g, &[search.failure()]));
            share_answers(runs, search, &plain.model);
            plain.model.sampler = search.sampler(0);
            if replay(self.solver, self.pair, settings, &plain) == Replay::Refutes {
                return (plain, Replay::Refutes);
            }
        }
        (witness, replayed)
    }

    /// The refutation that is easiest to read, as far as the work that is left can find one.
    pub(super) fn simplest(&mut self, search: &Search, settings: &Settings, witness: Witness) -> Refutation {
        let pair = self.pair;
        let simplify = || {
            let mut simpler = simpler_witnesses(self.solver, search, &witness).into_iter();
            simpler.find(|simpler| replay(self.solver, pair, settings, simpler) == Replay::Refutes)
        };
        let simpler = pair.meter.within(settings.max_work, simplify).ok().flatten();
        Refutation { witness: simpler.unwrap_or(witness), settings: settings.clone() }
    }
}
