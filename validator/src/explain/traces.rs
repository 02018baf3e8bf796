//! The two runs as lines, folded around the place where the target goes wrong.

use super::callees::deeds;
use super::describe::Describer;
use crate::refine::obligation::Runs;
use crate::semantics::{Outcome, Step};
use crate::term::{FALSE, Site, TRUE};
use crate::world::Model;
use crate::{Fault, Side};
use gepard_ir::Inst;

/// A longer run is folded.
const MOST_STEPS: usize = 40;
const STEPS_AT_THE_ENDS: usize = 5;
const STEPS_AROUND_A_MARK: usize = 12;
const MOST_STEPS_COMPARED: usize = 2000;

/// The step of each run at which the fault starts. `calls` are the records that differ, if any do.
pub fn marks(runs: &Runs, fault: Fault, calls: [Option<usize>; 2], poison: Option<usize>) -> [Option<usize>; 2] {
    let step_of = |outcome: &Outcome, call: Option<usize>| {
        call.and_then(|call| outcome.journal.trace.iter().rposition(|step| step.calls <= call))
    };
    let [old, new] = [runs.source, runs.target].map(|outcome| outcome.journal.trace.len().checked_sub(1));
    match (first_parting(runs), fault) {
        (Some(parting), _) if poison.is_none_or(|poison| parting[1] <= poison) => parting.map(Some),
        (_, Fault::Ub | Fault::Poison) if poison.is_some() => [None, poison],
        (_, Fault::Calls) => [step_of(runs.source, calls[0]), step_of(runs.target, calls[1])],
        (_, Fault::Ub) => [None, new],
        (_, Fault::Ending | Fault::Poison | Fault::Value) => [old, new],
        (_, Fault::Memory | Fault::Global) => [None; 2],
    }
}

/// The first value of the target that does not refine its namesake in the source.
fn first_parting(runs: &Runs) -> Option<[usize; 2]> {
    let (pair, g) = (runs.world.pair, &runs.world.g);
    let inst = |side: Side, step: &Step| -> Option<&Inst> {
        Some(&pair.module(side).globals[step.function].function()?.insts[step.inst])
    };
    let [mut unused, new_steps] = [runs.source, runs.target].map(|outcome| -> Vec<(usize, &Step)> {
        outcome.journal.trace.iter().enumerate().filter(|(_, step)| step.depth == 1).take(MOST_STEPS_COMPARED).collect()
    });
    new_steps.into_iter().find_map(|(new_at, new)| {
        let new_inst = inst(Side::Target, new).filter(|inst| inst.name.is_some())?;
        let is_namesake =
            |(_, old): &(usize, &Step)| inst(Side::Source, old).is_some_and(|it| it.name == new_inst.name);
        let (old_at, old) = unused.remove(unused.iter().position(is_namesake)?);
        let is_comparable = old.value.len() == new.value.len()
            && old.value.iter().zip(&new.value).all(|(a, b)| g.width(a.bits) == g.width(b.bits));
        let text = |outcome: &Outcome, step: &Step, ty| Describer::new(&outcome.memory, &[]).value(&step.value, ty);
        let parts = is_comparable
            && text(runs.source, old, inst(Side::Source, old)?.ty) != text(runs.target, new, new_inst.ty)
            && runs.comparison().values(&old.value, &new.value, Site::default()) == FALSE;
        parts.then_some([old_at, new_at])
    })
}

/// The lines, and that of the marked step. `poison` has the claims that some steps break.
pub fn lines(
    outcome: &Outcome,
    describer: &Describer,
    model: &Model,
    mark: Option<usize>,
    poison: &[(usize, String)],
) -> (Vec<String>, Option<usize>) {
    let (trace, entries) = (&outcome.journal.trace, model.entries());
    let centre = mark.unwrap_or(trace.len());
    let is_shown = |index: &usize| {
        trace.len() <= MOST_STEPS
            || index.abs_diff(centre) <= STEPS_AROUND_A_MARK
            || *index.min(&(trace.len() - 1 - index)) < STEPS_AT_THE_ENDS
    };
    let shown: Vec<usize> = (0..trace.len()).filter(is_shown).collect();
    let steps: Vec<Step> = shown.iter().map(|&index| trace[index].clone()).collect();
    let (mut lines, mut marked, mut next) = (Vec::new(), None, 0);
    for (index, mut line) in shown.into_iter().zip(describer.steps(&steps)) {
        lines.extend((index > next).then(|| format!("... {} steps ...", index - next)));
        line.extend(poison.iter().filter(|cause| cause.0 == index).map(|(_, claims)| format!(", by {claims}")));
        marked = marked.or((Some(index) == mark).then_some(lines.len()));
        lines.push(line);
        lines.extend(deeds(outcome, describer, &entries, index).iter().map(|deed| format!("  ; the callee {deed}")));
        next = index + 1;
    }
    lines.extend((outcome.ledger.ub == TRUE).then(|| format!("UB: {}", outcome.ledger.ub_reason)));
    (lines, marked)
}
