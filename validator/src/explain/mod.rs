//! A refutation as a person reads it: the inputs, both runs, and where they part.

pub mod describe;

use crate::explain::describe::Describer;
use crate::refine::footprint::{Kind, Trespass};
use crate::refine::guess::Guesser;
use crate::refine::obligation::{Obligation, Runs, result_site, with_runs};
use crate::refine::replay::Refutation;
use crate::semantics::compare::Checked;
use crate::semantics::{CallRecord, Outcome, Settings};
use crate::term::{FALSE, Site, Symbol, TRUE};
use crate::world::{Model, Pair, World};
use crate::{Counterexample, Fault, Side};
use gepard_ir::FunctionPrinter;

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
        // The first description numbers the objects, and the second has all that the comparison read of them.
        let describe_inputs = || Describer(&runs.source.memory).inputs(runs.source, full);
        describe_inputs();
        let mut obligations = (0..refutation.witness.probes).map(|copy| (copy, runs.obligation(copy)));
        let (fault, mut reason) = match obligations.find(|(_, obligation)| obligation.holds == FALSE) {
            Some((copy, obligation)) => find_fault(runs, &obligation, copy),
            None => (Fault::Value, "The target's run is none that the source can have.".into()),
        };
        if let Some(parting) = first_parting(runs) {
            reason = format!("{reason} {parting}");
        }
        if chooses {
            reason += " No other choice of the source matches either.";
        }
        let run = |outcome: &Outcome| {
            let mut steps = Describer(&outcome.memory).outline(&outcome.journal.trace);
            steps.extend((outcome.ledger.ub == TRUE).then(|| format!("UB: {}", outcome.ledger.ub_reason)));
            steps
        };

        Counterexample {
            inputs: describe_inputs(),
            source_run: run(runs.source),
            target_run: run(runs.target),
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

fn find_fault(runs: &Runs, obligation: &Obligation, copy: u64) -> (Fault, String) {
    let (source, target) = (runs.source, runs.target);
    let (before, after) = (Describer(&source.memory), Describer(&target.memory));
    if target.ledger.ub == TRUE {
        return (Fault::Ub, format!("The target has UB where the source has none: {}.", target.ledger.ub_reason));
    }
    if obligation.calls == FALSE {
        return (Fault::Calls, differing_call(runs, copy));
    }
    if obligation.ending == FALSE {
        let ending = |outcome: &Outcome| match (outcome.exit.returns, outcome.exit.unwinds) {
            (TRUE, _) => "returns",
            (_, TRUE) => "unwinds",
            _ => "never ends",
        };
        return (Fault::Ending, format!("The source {} and the target {}.", ending(source), ending(target)));
    }
    if obligation.result == FALSE && source.exit.returns == TRUE {
        let result = |side: Side| runs.world.pair.function(side).expect("functions were run").ret;
        let results = runs.comparison().as_they_differ(&source.exit.result, &target.exit.result, result_site());
        let settled = results.each_ref().map(|result| runs.world.settle(result));
        let more_poison = settled[0].iter().zip(&settled[1]).any(|(a, b)| a.poison == FALSE && b.poison == TRUE);
        let (old, new) =
            (before.value(&results[0], result(Side::Source)), after.value(&results[1], result(Side::Target)));
        return (
            if more_poison { Fault::Poison } else { Fault::Value },
            format!("The source returns {old} and the target {new}."),
        );
    }
    if obligation.result == TRUE && obligation.memory == TRUE {
        return (Fault::Memory, describe_trespass(runs));
    }
    match differing_place(runs, &obligation.places) {
        _ if obligation.result == FALSE => (Fault::Value, "The target unwinds with another exception.".into()),
        Some(place) => (Fault::Memory, format!("Afterwards {place}.")),
        None => (Fault::Memory, "Afterwards an object is alive on one side only.".into()),
    }
}

fn describe_trespass(runs: &Runs) -> String {
    let Some(Trespass { visit, kind, .. }) = runs.trespasses().into_iter().find(|it| it.applies == TRUE) else {
        return "The target's run is none that the source can have.".into();
    };
    let memory = if kind == Kind::Ordering { &runs.source.memory } else { &runs.target.memory };
    let place = Describer(memory).place(visit.span.at.block, visit.span.at.offset);
    match (kind, visit.order.map(|order| order.ordering)) {
        (Kind::Store, _) => {
            format!(
                "The target's store to {place} writes a byte that the source does not write then, so it may race with another thread."
            )
        }
        (Kind::Race, Some(_)) if visit.writes => {
            format!("Another thread may see a value at {place} that the source never stores there in one piece.")
        }
        (Kind::Race, _) => format!("The source accesses {place} atomically and in one piece, and the target does not."),
        (Kind::Type, _) => format!("The !tbaa tag of the target's access to {place} promises more than the source's."),
        (_, Some(ordering)) if runs.world.g.is_zero(visit.span.size) == TRUE => {
            format!("The target has no fence as strong as the source's {ordering} one.")
        }
        (_, ordering) => {
            let ordering = ordering.map_or(String::new(), |ordering| ordering.to_string());
            format!("The target has no access to {place} as strong as the source's {ordering} one.")
        }
    }
}

fn differing_place(runs: &Runs, places: &[Checked]) -> Option<String> {
    let place = places.iter().find(|place| place.refines == FALSE)?;
    let (before, after) = (Describer(&runs.source.memory), Describer(&runs.target.memory));
    let [old, new] = match place.leaf {
        Some(leaf) => {
            let [old, new] = runs.comparison().as_they_differ(&place.before, &place.after, place.site);
            [before.scalar(old[0], leaf), after.scalar(new[0], leaf)]
        }
        None => [before.bytes(&place.before), after.bytes(&place.after)].map(|bytes| format!("the bytes {bytes}")),
    };
    Some(format!("{} holds {old} in the source and {new} in the target", before.place(place.at.block, place.at.offset)))
}

fn differing_call(runs: &Runs, copy: u64) -> String {
    let text = |outcome: &Outcome, call: &CallRecord| {
        let describer = Describer(&outcome.memory);
        let args = call.args.iter().map(|arg| {
            if arg.by_value { describer.bytes(&arg.value) } else { describer.scalars(&arg.value, &arg.leaves) }
        });
        format!("{}({})", call.name, args.collect::<Vec<_>>().join(", "))
    };
    let [mut own, mut theirs] =
        [runs.source, runs.target].map(|outcome| outcome.calls.iter().filter(|call| call.is_event));
    loop {
        let (old, new) = match (own.next(), theirs.next()) {
            (Some(old), Some(new)) => (old, new),
            (Some(old), None) => return format!("Only the source goes on to {}.", text(runs.source, old)),
            (None, Some(new)) => return format!("Only the target goes on to {}.", text(runs.target, new)),
            (None, None) => return "The calls differ.".into(),
        };
        if runs.is_matched(new, &runs.probe(copy)) == TRUE {
            continue;
        }
        if old.name == new.name && old.loses_threads_in(new) {
            return format!("The target makes the convergent call of {} depend on a branch.", old.name);
        }
        if old.name == new.name && old.is_must_tail && !new.is_must_tail {
            return format!("Only the source's call of {} is sure to be a tail call.", old.name);
        }
        if old.name == new.name && old.abi.conflicts_with(&new.abi) {
            return format!(
                "The source calls {} with {}, and the target with {}.",
                old.name, old.abi.stated, new.abi.stated
            );
        }
        let found = old
            .compare(new, &runs.comparison(), &runs.probe(copy))
            .filter(|found| found.callee == TRUE && !found.args.contains(&FALSE));
        let (site, mut old, mut new) = (old.site_against(new), old.clone(), new.clone());
        for (position, (a, b)) in (0..).zip(old.args.iter_mut().zip(&mut new.args)) {
            if !a.by_value && !b.by_value {
                [a.value, b.value] = runs.comparison().as_they_differ(&a.value, &b.value, site.then(position));
            }
        }
        let (old, new) = (text(runs.source, &old), text(runs.target, &new));
        return match found {
            None => format!("The source has {old} where the target has {new}."),
            Some(found) if found.memory == TRUE => format!("The target promises more of {new} than the source does."),
            Some(found) => format!(
                "At {old}, {}.",
                differing_place(runs, &found.places).unwrap_or("an object is alive on one side only".into())
            ),
        };
    }
}

/// The first value of the target that does not refine its namesake in the source.
fn first_parting(runs: &Runs) -> Option<String> {
    let pair = runs.world.pair;
    let inst = |side: Side, step: &crate::semantics::Step| {
        Some(&pair.module(side).globals[step.function].function()?.insts[step.inst])
    };
    let mut unused: Vec<_> = runs.source.journal.trace.iter().filter(|step| step.depth == 1).map(Some).collect();
    runs.target.journal.trace.iter().filter(|step| step.depth == 1).take(2000).find_map(|new| {
        let new_inst = inst(Side::Target, new).filter(|inst| inst.name.is_some())?;
        let old = unused
            .iter_mut()
            .find(|old| old.is_some_and(|old| inst(Side::Source, old).is_some_and(|inst| inst.name == new_inst.name)))?
            .take()?;
        let comparable = old.value.len() == new.value.len()
            && old.value.iter().zip(&new.value).all(|(a, b)| runs.world.g.width(a.bits) == runs.world.g.width(b.bits));
        let (before, after) = (
            Describer(&runs.source.memory).value(&old.value, inst(Side::Source, old)?.ty),
            Describer(&runs.target.memory).value(&new.value, new_inst.ty),
        );
        let parts = comparable
            && !old.value.is_empty()
            && before != after
            && runs.comparison().values(&old.value, &new.value, Site::default()) == FALSE;
        let printer = parts.then(|| {
            pair.function(Side::Target).map(|function| FunctionPrinter::new(pair.module(Side::Target), function))
        })??;
        Some(format!(
            "The runs first part at {}, which is {before} in the source and {after} in the target.",
            printer.value(gepard_ir::Value::Inst(new.inst))
        ))
    })
}
