//! A differential test of the solver, for the tests and for cargo-fuzz.

pub(crate) mod formulas;

use self::formulas::{Dice, conditions_at};
use crate::budget::{Budget, UNITS_PER_MILLISECOND};
use crate::method::{Case, Outcome};
use crate::schedule::{SCHEDULE, solve};
use crate::term::{FALSE, Graph, Tape};
use crate::{Axioms, Query, Solution, smt_lib, solve_with_z3};
use gepard_apint::ApInt;

const BUDGET: u64 = 50 * UNITS_PER_MILLISECOND;

/// Makes a formula of the bytes, and has the schedule and each method alone try it. Returns how many of them refuted a
/// formula that Z3 refutes too, or else the first that is wrong.
pub fn compare_with_z3(bytes: &[u8]) -> Result<usize, String> {
    let (g, mut dice) = (Graph::new(), Dice::new(bytes));
    let width = [2 + dice.below(15), 32, 64, 17 + dice.below(112)][dice.below(4)] as u32;
    let point = [dice.number(width), dice.number(width)];
    let mut conditions = conditions_at(&g, &mut dice, &point);
    // What is true at a point but for one condition is near the edge between having a solution and having none.
    let flipped = dice.below(conditions.len() + 1);
    conditions.iter_mut().skip(flipped).take(1).for_each(|condition| *condition = g.not(*condition));
    let query = Query {
        g: &g,
        formula: g.all(conditions),
        axioms: &Axioms::none(),
        defaults: &|_, width, _| ApInt::zero(width),
    };
    let ask_z3 = |formula| solve_with_z3(query.about(formula), &mut Budget::new(BUDGET));
    let truth = ask_z3(query.formula);
    let whole = Outcome::from(solve(query, &mut Budget::new(BUDGET), &mut drop));
    let alone = SCHEDULE.iter().map(|(method, _)| method.attempt(&mut Case::new(query), &mut Budget::new(BUDGET)));
    let (tape, mut agreed) = (Tape::new(&g, &[query.formula]), 0);
    for (row, outcome) in [whole].into_iter().chain(alone).enumerate() {
        let is_wrong = match outcome {
            Outcome::Sat(model) => {
                let values = tape.evaluate(|_, symbol, width, args| query.value(&model, symbol, width, args));
                values[tape.position(query.formula)].is_zero() || truth.is_unsat()
            }
            Outcome::Cases(cases) => {
                let rest = g.any(cases);
                agreed += usize::from(rest == FALSE && query.formula != FALSE && truth.is_unsat());
                rest != query.formula
                    && matches!(
                        (&truth, ask_z3(rest)),
                        (Solution::Sat(_), Solution::Unsat) | (Solution::Unsat, Solution::Sat(_))
                    )
            }
            Outcome::Open => false,
        };
        if is_wrong {
            let text = smt_lib(query).unwrap_or_default();
            return Err(format!("row {row} of the schedule, where 0 is all of it, is wrong about\n{text}"));
        }
    }
    Ok(agreed)
}
