//! Making a false proof small. The target is an edited copy of the source, so one edit applies to both.

use crate::faults::{Slot, remove_instruction};
use crate::{Answer, CONTEXTS, Exposed, Pair, program, scaled};
use gepard_ir::{Attribute, GlobalId, InstId, Module, parse, verify};
use gepard_reference::Witnesses;

enum Cut {
    Instruction(GlobalId, InstId),
    Metadata(GlobalId, InstId),
    Global(GlobalId),
    Attribute(Slot, Attribute),
}

impl Cut {
    /// Later instructions come first, since earlier ones cannot use them.
    fn all(module: &Module) -> Vec<Self> {
        let mut cuts = Vec::new();
        for (id, function) in module.functions() {
            for (inst, it) in function.instructions() {
                cuts.extend((!it.metadata.is_empty()).then_some(Self::Metadata(id, inst)));
                cuts.extend((!it.op.is_terminator()).then_some(Self::Instruction(id, inst)));
            }
        }
        cuts.reverse();
        cuts.extend(module.order.iter().rev().map(|&id| Self::Global(id)));
        for slot in Slot::all(module) {
            cuts.extend(slot.get(module).into_iter().flat_map(|it| &it.0).map(|it| Self::Attribute(slot, it.clone())));
        }
        cuts
    }

    fn apply(&self, module: &mut Module) -> Option<()> {
        match *self {
            Self::Instruction(function, inst) => remove_instruction(module, function, inst)?,
            Self::Metadata(function, inst) => module.globals[function].function_mut()?.insts[inst].metadata.clear(),
            Self::Global(id) => module.order.retain(|&other| other != id),
            Self::Attribute(slot, ref attribute) => slot.get_mut(module)?.0.retain(|other| other != attribute),
        }
        Some(())
    }
}

/// Removes what both sides can do without, as long as a context tells them apart and `judge` proves them.
pub fn shrink(mut exposed: Exposed, judge: &mut dyn FnMut(&Pair) -> Answer) -> Exposed {
    let texts = |pair: &Pair| [&pair.source, &pair.target].map(|module| module.print(pair.version));
    exposed = expose(exposed.pair.clone(), exposed.seed).unwrap_or(exposed);
    for cut in Cut::all(&exposed.pair.source) {
        let mut pair = exposed.pair.clone();
        cut.apply(&mut pair.source);
        cut.apply(&mut pair.target);
        if verify(&pair.source).and(verify(&pair.target)).is_err() {
            continue;
        }
        let printed = texts(&pair);
        if printed != texts(&exposed.pair) && printed.iter().all(|text| parse(text).is_ok()) {
            exposed = expose(pair, exposed.seed).filter(|it| it.belies(judge(&it.pair))).unwrap_or(exposed);
        }
    }
    exposed
}

fn expose(pair: Pair, seed: u64) -> Option<Exposed> {
    let modules = [&pair.source, &pair.target].map(|module| scaled(module, &pair.source));
    let (source, target) = (program(&modules[0], pair.version)?, program(&modules[1], pair.version)?);
    let witnesses = Witnesses::gather(source, seed, 4 * CONTEXTS);
    let difference = (0..2).fold(witnesses.tell_apart(target)?, |difference, _| witnesses.simplify(target, difference));
    Some(Exposed { pair, difference, seed })
}
