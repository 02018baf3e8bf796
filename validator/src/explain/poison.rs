//! Which flag, attribute or metadata made a value poison: the one without which the run has none there.

use crate::Side;
use crate::semantics::{Outcome, Settings, Step, execute};
use crate::term::TRUE;
use crate::world::{Model, Pair, World};
use gepard_ir::{Attributes, Inst, Module};

/// How many of the first steps that give poison are looked into.
const MOST_STEPS: usize = 4;

fn is_poison(step: &Step) -> bool {
    step.value.iter().any(|scalar| scalar.poison == TRUE)
}

/// The instruction without each of its claims in turn.
fn weakened(inst: &Inst) -> Vec<(String, Inst)> {
    let mut all = Vec::new();
    let mut add = |name: String, change: &dyn Fn(&mut Inst)| {
        all.push((name, inst.clone()));
        all.last_mut().into_iter().for_each(|(_, inst)| change(inst));
    };
    for (name, flag) in inst.op.flags().iter_names() {
        add(name.to_lowercase(), &|inst| inst.op.flags_mut().into_iter().for_each(|flags| flags.remove(flag)));
    }
    for (at, attachment) in inst.metadata.iter().enumerate() {
        add(format!("!{}", attachment.kind.as_str()), &|inst| drop(inst.metadata.remove(at)));
    }
    for attribute in
        inst.op.call().into_iter().flat_map(|call| call.args.iter().chain([&call.ret])).flat_map(|it| &it.0)
    {
        add(attribute.name().to_owned(), &|inst| {
            let lists = inst.op.call_mut().into_iter().flat_map(|call| call.args.iter_mut().chain([&mut call.ret]));
            lists.for_each(|list| list.0.retain(|other| other != attribute));
        });
    }
    all
}

/// Steps of the target's run, each with the claims that it breaks.
pub fn causes(pair: &Pair, model: &Model, settings: &Settings, target: &Outcome) -> Vec<(usize, String)> {
    let module = pair.module(Side::Target);
    let lacks_poison_in = |changed: &Module, index: usize| {
        let pair =
            Pair::new([pair.modules[0], changed], pair.usage, pair.roots, pair.version, pair.scope.clone()).ok()?;
        let world = World::wholly_concrete(&pair, model);
        let outcome = execute(&world, Side::Target, settings, None).ok()?;
        outcome.journal.trace.get(index).map(|step| !step.value.is_empty() && !is_poison(step))
    };
    let cause = |(index, step): (usize, &Step)| {
        let inst = &module.globals[step.function].function()?.insts[step.inst];
        let helps = |(name, weaker): (String, Inst)| {
            let mut changed = module.clone();
            changed.globals[step.function].function_mut()?.insts[step.inst] = weaker;
            lacks_poison_in(&changed, index)?.then_some(name)
        };
        let names: Vec<String> = weakened(inst).into_iter().filter_map(helps).collect();
        (!names.is_empty()).then(|| (index, names.join(" and ")))
    };
    target
        .journal
        .trace
        .iter()
        .enumerate()
        .filter(|(_, step)| is_poison(step))
        .take(MOST_STEPS)
        .filter_map(cause)
        .collect()
}

/// What only the target's definition claims, which no step shows.
pub fn gained_claims(pair: &Pair) -> Option<String> {
    let (old, new) = pair.function(Side::Source).zip(pair.function(Side::Target))?;
    let params = old.params.iter().zip(&new.params).enumerate().map(|(index, (old, new))| {
        (&old.attributes, &new.attributes, format!(" on %{}", new.name.clone().unwrap_or_else(|| index.to_string())))
    });
    let places = [
        (&old.attributes, &new.attributes, String::new()),
        (&old.ret_attributes, &new.ret_attributes, " on its result".into()),
    ];
    let gained = |(old, new, place): (&Attributes, &Attributes, String)| {
        let names: Vec<&str> = new.0.iter().filter(|it| !old.0.contains(it)).map(|it| it.name()).collect();
        (!names.is_empty()).then(|| names.join(" ") + &place)
    };
    let claims: Vec<String> = places.into_iter().chain(params).filter_map(gained).collect();
    (!claims.is_empty()).then(|| format!("; the definition gains {}", claims.join(", ")))
}
