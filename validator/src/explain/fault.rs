//! The sentence that says what the target got wrong.

use super::anchors::Anchor;
use super::describe::Describer;
use crate::refine::footprint::{Kind, Trespass};
use crate::refine::obligation::{Obligation, Runs, result_site};
use crate::semantics::compare::Checked;
use crate::semantics::memory::{Content, Entry, Write};
use crate::semantics::{CallRecord, Outcome};
use crate::term::{FALSE, TRUE, Term};
use crate::{Fault, Side};

pub fn find_fault(runs: &Runs, anchors: &[Anchor], obligation: &Obligation, copy: u64) -> (Fault, String) {
    let (source, target) = (runs.source, runs.target);
    let (before, after) = (Describer::new(&source.memory, anchors), Describer::new(&target.memory, anchors));
    if target.ledger.ub == TRUE {
        return (Fault::Ub, format!("The target has UB where the source has none: {}.", target.ledger.ub_reason));
    }
    if obligation.calls == FALSE {
        return (Fault::Calls, differing_call(runs, anchors, copy));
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
        return (Fault::Memory, describe_trespass(runs, anchors));
    }
    match differing_place(runs, anchors, &obligation.places) {
        _ if obligation.result == FALSE => (Fault::Value, "The target unwinds with another exception.".into()),
        Some(place) => (Fault::Memory, format!("Afterwards {place}.")),
        None => (Fault::Memory, "Afterwards an object is alive on one side only.".into()),
    }
}

fn describe_trespass(runs: &Runs, anchors: &[Anchor]) -> String {
    let Some(Trespass { visit, kind, .. }) = runs.trespasses().into_iter().find(|it| it.applies == TRUE) else {
        return "The target's run is none that the source can have.".into();
    };
    let memory = if kind == Kind::Ordering { &runs.source.memory } else { &runs.target.memory };
    let place = Describer::new(memory, anchors).place(visit.span.at.block, visit.span.at.offset);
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

fn differing_place(runs: &Runs, anchors: &[Anchor], places: &[Checked]) -> Option<String> {
    let place = places.iter().find(|place| place.refines == FALSE)?;
    let (before, after) = (Describer::new(&runs.source.memory, anchors), Describer::new(&runs.target.memory, anchors));
    let (at, [old, new]) = match place.leaf {
        Some(leaf) => {
            let [old, new] = runs.comparison().as_they_differ(&place.before, &place.after, place.site);
            (place.at.offset, [before.scalar(old[0], leaf), after.scalar(new[0], leaf)])
        }
        None => differing_bytes(runs, [&before, &after], place),
    };
    Some(format!("{} holds {old} in the source and {new} in the target", before.place(place.at.block, at)))
}

/// The bytes that differ, as the last store there typed them if it covers them all.
fn differing_bytes(runs: &Runs, describers: [&Describer; 2], place: &Checked) -> (Term, [String; 2]) {
    let (memory, g, sides) = (&runs.source.memory, &runs.world.g, [&place.before, &place.after]);
    let differs = |&at: &usize| runs.comparison().bytes(&sides[0][at..=at], &sides[1][at..=at], place.site) == FALSE;
    let all = 0..place.before.len().min(place.after.len());
    let differing =
        all.clone().find(differs).zip(all.clone().rfind(differs)).map_or(all, |(first, last)| first..last + 1);
    let offset = |at: usize| memory.advance(place.at.offset, runs.world.word(at as u64));
    let as_stored = |entry: &Entry| {
        let Entry::Write(Write { guard: TRUE, at, size, content: Content::Scalar(_, leaf), .. }) = entry else {
            return None;
        };
        let start =
            g.value_u64(memory.distance(place.at.offset, at.offset)).filter(|_| at.block == place.at.block)? as usize;
        let stored = start..start.checked_add(g.value_u64(*size)? as usize)?;
        (stored.start <= differing.start && differing.end <= stored.end).then_some(())?;
        let typed = |side: usize| describers[side].typed(sides[side].get(stored.clone())?, *leaf);
        Some((offset(start), [typed(0)?, typed(1)?])).filter(|(_, [old, new])| old != new)
    };
    let mut stores = runs.target.memory.log.iter().rev().chain(memory.log.iter().rev());
    stores.find_map(as_stored).unwrap_or_else(|| {
        let noun = if differing.len() == 1 { "the byte" } else { "the bytes" };
        (
            offset(differing.start),
            [0, 1].map(|side| format!("{noun} {}", describers[side].bytes(&sides[side][differing.clone()]))),
        )
    })
}

/// The first events that do not match, by their places among each side's calls.
pub fn first_unmatched(runs: &Runs, copy: u64) -> [Option<usize>; 2] {
    let [mut own, mut theirs] =
        [runs.source, runs.target].map(|outcome| (0..outcome.calls.len()).filter(|&at| outcome.calls[at].is_event));
    let matches = |new: usize| runs.is_matched(&runs.target.calls[new], &runs.probe(copy)) == TRUE;
    let mut pairs = std::iter::repeat_with(|| [own.next(), theirs.next()]);
    pairs.find(|pair| !matches!(pair, [Some(_), Some(new)] if matches(*new))).unwrap_or_default()
}

fn differing_call(runs: &Runs, anchors: &[Anchor], copy: u64) -> String {
    let text = |outcome: &Outcome, call: &CallRecord| {
        let describer = Describer::new(&outcome.memory, anchors);
        let args = call.args.iter().map(|arg| {
            if arg.by_value { describer.bytes(&arg.value) } else { describer.scalars(&arg.value, &arg.leaves) }
        });
        format!("{}({})", call.name, args.collect::<Vec<_>>().join(", "))
    };
    let [own, theirs] = first_unmatched(runs, copy);
    let (old, new) = match (own.map(|at| &runs.source.calls[at]), theirs.map(|at| &runs.target.calls[at])) {
        (Some(old), Some(new)) => (old, new),
        (Some(old), None) => return format!("Only the source goes on to {}.", text(runs.source, old)),
        (None, Some(new)) => return format!("Only the target goes on to {}.", text(runs.target, new)),
        (None, None) => return "The calls differ.".into(),
    };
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
    match found {
        None => format!("The source has {old} where the target has {new}."),
        Some(found) if found.memory == TRUE => format!("The target promises more of {new} than the source does."),
        Some(found) => format!(
            "At {old}, {}.",
            differing_place(runs, anchors, &found.places).unwrap_or("an object is alive on one side only".into())
        ),
    }
}
