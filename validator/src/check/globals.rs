//! What a module owes to the outside for each of its globals, apart from what functions do.

use crate::refine::metered::solving;
use crate::semantics::compare::Comparison;
use crate::semantics::memory::Initializer;
use crate::semantics::{Settings, Stop, evaluate_initializer};
use crate::solver::{Axioms, Query, Solution, Solver};
use crate::term::{Mentions, Site, Tape};
use crate::value::Scalar;
use crate::world::{Model, Pair, Sampler, World, definition};
use crate::{Counterexample, Fault, Reason, Side, Verdict};

pub fn fault(reason: String) -> Verdict {
    Verdict::Incorrect(Box::new(Counterexample::new(Fault::Global, reason)))
}

/// Compares two variables, or two aliases, that code outside the module can name.
pub fn check_global(solver: &mut Solver, pair: &Pair, settings: &Settings) -> Verdict {
    let verdict = pair.meter.within(settings.max_work, || compare_globals(solver, pair, settings));
    verdict.unwrap_or_else(|_| Reason::OutOfWork.into())
}

fn compare_globals(solver: &mut Solver, pair: &Pair, settings: &Settings) -> Verdict {
    let [before, after] = [0, 1].map(|side| &pair.modules[side].globals[pair.roots[side]]);
    let name = &before.name;
    let [old_size, new_size] = [(0, before), (1, after)]
        .map(|(side, global)| pair.modules[side].layout.alloc_size(&pair.modules[side].types, global.variable()?.ty));
    if let (Some(old), Some(new)) = (before.variable(), after.variable()) {
        if new.constant && !old.constant {
            return fault(format!("@{name} becomes constant, although code outside the module may write it."));
        }
        if before.thread_local.is_some() != after.thread_local.is_some() {
            return fault(format!("@{name} is thread-local on one side only."));
        }
        if new_size < old_size || Pair::alignment(pair.modules[1], pair.roots[1]) < before.align.unwrap_or(1) {
            return fault(format!("@{name} becomes smaller or less aligned."));
        }
    } else if std::mem::discriminant(&before.kind) != std::mem::discriminant(&after.kind) {
        return Reason::BecomesAlias.into();
    }
    let world = World::symbolic(pair);
    let g = &world.g;
    let evaluate = |side: Side, global: &gepard_ir::Global| {
        let initializer = definition(&global.kind).ok_or(Stop::TooLarge)?;
        let (memory, bytes, ledger) = evaluate_initializer(&world, side, settings, initializer)?;
        Ok((memory, bytes.ok_or(Stop::TooLarge)?, ledger))
    };
    let ((old_memory, old, assumed), (new_memory, new, promised)) =
        match evaluate(Side::Source, before).and_then(|old| Ok((old, evaluate(Side::Target, after)?))) {
            Ok(both) => both,
            Err(Stop::Unsupported(construct)) => return construct.into(),
            Err(_) => return Reason::LargeInitializer.into(),
        };
    let length = |bytes: &Initializer| if let Initializer::Bytes(bytes) = bytes { Some(bytes.len()) } else { None };
    let length = length(&old).into_iter().chain(length(&new)).min().unwrap_or(1);
    let length = old_size.map_or(length, |size| length.min(size as usize));
    let byte = |bytes: &Initializer, index: usize| -> Scalar {
        match bytes {
            Initializer::Bytes(bytes) => bytes[index],
            Initializer::Repeated(byte) => *byte,
        }
    };
    let comparison = Comparison { before: &old_memory, after: &new_memory, is_entrywise: false, by_origin: false };
    let refines: Vec<_> = (0..length)
        .map(|index| comparison.bytes(&[byte(&old, index)], &[byte(&new, index)], Site(index as u64)))
        .collect();
    let formula = g.not(g.all(refines.iter().copied()));
    let (axioms, sampler) = (Axioms::new(Vec::new(), || world.axioms()), Sampler::new(pair, 0));
    let tape = Tape::new(g, &refines);
    let first_difference = |model: &Model| {
        let values = model.evaluate(&tape);
        refines
            .iter()
            .position(|&term| values[tape.position(term)].is_zero())
            .filter(|_| axioms.broken_by(g, model).is_empty())
    };
    let model = Model::new(sampler.clone());
    let difference = match first_difference(&model) {
        Some(offset) => Some(offset),
        None => match solving(&world, solver, |solver| solver.solve(&Query { g, formula, axioms: &axioms, sampler })) {
            Solution::Unsat if promised.unmodelled.iter().any(|it| !assumed.unmodelled.contains(it)) => None,
            Solution::Unsat if !assumed.gaps.is_empty() || !promised.gaps.is_empty() => None,
            Solution::Unsat => return Verdict::Correct { source_always_ub: false },
            Solution::Sat(model) => first_difference(&model),
            Solution::Unknown => None,
        },
    };
    let certain = |offset: &usize| {
        !g.mentions(refines[*offset], Mentions::SOURCE_CHOICE)
            && !pair.globals.iter().any(|global| global.may_be_replaced)
    };
    let Some(offset) = difference.filter(certain) else {
        return Reason::InitializersMayDiffer.into();
    };
    let mut counterexample =
        Counterexample::new(Fault::Global, format!("@{name} starts with another value: byte {offset} differs."));
    let text = |side: usize, global: &gepard_ir::Global| {
        definition(&global.kind).map(|id| format!("@{name} = {}", pair.modules[side].const_text(id)))
    };
    counterexample.source_run.extend(text(0, before));
    counterexample.target_run.extend(text(1, after));
    Verdict::Incorrect(Box::new(counterexample))
}
