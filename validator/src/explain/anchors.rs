//! Names for the caller's objects, after the first values that point into them.

use super::describe::Describer;
use crate::semantics::Outcome;
use crate::term::{FALSE, Term};
use crate::value::Scalar;
use crate::world::block;
use gepard_ir::{FunctionPrinter, Value};

pub struct Anchor {
    pub name: String,
    pub block: Term,
    pub offset: Term,
}

/// From the arguments of a run, and then from its steps.
pub fn anchors(outcome: &Outcome) -> Vec<Anchor> {
    let (memory, mut anchors) = (&outcome.memory, Vec::<Anchor>::new());
    let (world, describer) = (memory.world, Describer::new(memory, &[]));
    let Some(function) = world.pair.function(memory.side) else { return anchors };
    let printer = FunctionPrinter::new(describer.module(), function);
    let arguments = (0..).map(Value::Param).zip(&outcome.journal.arguments);
    let steps = outcome.journal.trace.iter().filter(|step| step.depth == 1).map(|it| (Value::Inst(it.inst), &it.value));
    for (value, scalars) in arguments.chain(steps) {
        let [Scalar { bits: offset, poison: FALSE, block, .. }] = scalars[..] else { continue };
        let is_anonymous = |number: u64| (world.pair.first_anonymous..block::FIRST_LOCAL).contains(&number);
        if scalars[0].is_pointer() && world.g.value_u64(block).is_some_and(is_anonymous) && world.g.is_const(offset) {
            let name = printer.value(value);
            let is_new = anchors.iter().all(|anchor| anchor.block != block && anchor.name != name);
            anchors.extend(is_new.then_some(Anchor { name, block, offset }));
        }
    }
    anchors
}
