//! A refutation as a person reads it: the inputs, both runs, and where they part.

mod anchors;
mod callees;
pub mod describe;
mod fault;
mod poison;
mod setting;
mod traces;

use crate::refine::guess::Guesser;
use crate::refine::obligation::with_runs;
use crate::refine::replay::Refutation;
use crate::semantics::Settings;
use crate::term::{FALSE, Symbol};
use crate::world::{Model, Pair, World};
use crate::{Counterexample, Fault};
use describe::Describer;

pub fn explain(pair: &Pair, refutation: &Refutation) -> Counterexample {
    // Only what the runs below read is shown, and the source makes its likeliest choices.
    let full = &refutation.witness.model;
    let world = World::concrete(pair, full);
    let mut chooses = false;
    drop(with_runs(&world, &refutation.settings, |runs| {
        let guesser = Guesser::new(runs, &runs.obligation(0));
        Guesser::record_identities(runs, full);
        guesser.record(&guesser.first(), full);
        chooses = !guesser.is_empty();
    }));
    let world = World::wholly_concrete(pair, full);
    let settings = Settings { trace: true, ..refutation.settings.clone() };
    let explained = with_runs(&world, &settings, |runs| {
        let anchors = anchors::anchors(runs.source);
        let [before, after] = [runs.source, runs.target].map(|outcome| Describer::new(&outcome.memory, &anchors));
        // The first description numbers the objects, and the second has all that the comparison read of them.
        before.inputs(runs.source, full);
        let mut obligations = (0..refutation.witness.probes).map(|copy| (copy, runs.obligation(copy)));
        let failed = obligations.find(|(_, obligation)| obligation.holds == FALSE);
        let (fault, mut reason) = match &failed {
            Some((copy, obligation)) => fault::find_fault(runs, &anchors, obligation, *copy),
            None => (Fault::Value, "The target's run is none that the source can have.".into()),
        };
        if chooses {
            reason += " No other choice of the source matches either.";
        }
        let (inputs, setting) = (before.inputs(runs.source, full), setting::setting(runs.source, full));
        let calls =
            failed.filter(|_| fault == Fault::Calls).map_or([None; 2], |(copy, _)| fault::first_unmatched(runs, copy));
        let poison = poison::causes(pair, full, &settings, runs.target);
        let [old, new] = traces::marks(runs, fault, calls, poison.first().map(|cause| cause.0));
        let (source_run, old) = traces::lines(runs.source, &before, full, old, &[]);
        let (mut target_run, new) = traces::lines(runs.target, &after, full, new, &poison);
        if matches!(fault, Fault::Ub | Fault::Poison) && poison.is_empty() {
            target_run.extend(poison::gained_claims(pair));
        }
        Counterexample {
            inputs,
            setting,
            source_run,
            target_run,
            marks: [old, new],
            ..Counterexample::new(fault, reason)
        }
    });
    let counterexample = explained.unwrap_or_else(|_| {
        Counterexample::new(Fault::Value, "The target's run is none that the source can have.".into())
    });
    let values = full
        .entries()
        .into_iter()
        .filter(|(symbol, ..)| matches!(symbol, Symbol::Input(_)))
        .map(|(symbol, point, value)| (symbol, point.to_vec(), value))
        .collect();
    Counterexample {
        undef_only: refutation.settings.undef_inputs && has_undef_input(full),
        undef_everywhere: refutation.settings.undef_everywhere,
        earlier_calls: refutation.settings.earlier_calls,
        values,
        ..counterexample
    }
}

fn has_undef_input(model: &Model) -> bool {
    model.entries().iter().any(|(symbol, _, value)| symbol.is_undef_flag() && value.is_one())
}
