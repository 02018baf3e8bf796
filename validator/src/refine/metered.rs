//! Solving and testing, paid for from the check's meter.

use crate::solver::{Axioms, Solver, UNITS_PER_MILLISECOND};
use crate::term::{Tape, Term};
use crate::world::{EVALUATING, MILLISECOND, Model, Work, World, evaluation_cost};
use gepard_ir::ApInt;

/// What a unit of the solver's budget costs.
pub const SOLVING: Work = MILLISECOND / UNITS_PER_MILLISECOND;

/// Lets the solver spend its budget, as far as the meter leaves some work over for using the answer.
pub fn solving<T>(world: &World, solver: &mut Solver, solve: impl FnOnce(&mut Solver) -> T) -> T {
    world.pay();
    let (whole, left) = (solver.budget, world.pair.meter.left());
    let lent = whole.min((left - left / 8) / SOLVING);
    solver.budget = lent;
    // The axioms are built when the solver first needs them, which may overdraw the meter.
    let answer = world.pair.meter.within(Work::MAX, || solve(solver)).unwrap_or_else(|exhausted| {
        solver.start(0);
        exhausted.abandon()
    });
    let used = lent.saturating_sub(solver.budget);
    solver.budget = whole - used;
    world.record_at_least(used * SOLVING);
    answer
}

/// A formula that is to be tried on many models.
pub struct Trial<'t> {
    world: &'t World<'t>,
    pub tape: Tape,
    pub cost: Work,
}

impl<'t> Trial<'t> {
    pub fn new(world: &'t World<'t>, formula: Term) -> Self {
        let tape = Tape::new(&world.g, &[formula]);
        Self { world, cost: evaluation_cost(&world.g, tape.terms()), tape }
    }

    /// Whether the model makes the formula and the axioms true.
    pub fn is_satisfied(&self, model: &Model, axioms: &Axioms) -> bool {
        self.world.pair.meter.spend(self.cost);
        model.evaluate(&self.tape).last().is_some_and(ApInt::is_one) && keeps_axioms(self.world, model, axioms)
    }
}

pub fn keeps_axioms(world: &World, model: &Model, axioms: &Axioms) -> bool {
    world.pair.meter.spend(EVALUATING * world.axiom_terms());
    axioms.broken_by(&world.g, model).is_empty()
}
