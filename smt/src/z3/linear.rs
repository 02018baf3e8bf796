//! The encoding to whole numbers, for Z3. Its numbers have any size, and it is better at divisibility than the simplex.

use super::{CONTEXT_COST, Strategy, TERM_COST, in_context};
use crate::budget::Budget;
use crate::circuit::Logic;
use crate::integers::{Arithmetic, Encoder, Form, Variable};
use crate::term::{Graph, Term};
use num_bigint::BigInt;
use z3::SatResult;
use z3::ast::{Bool, Int};

/// A condition of a `System`, or its negation.
#[derive(Clone, Copy, PartialEq)]
struct Literal {
    index: usize,
    is_negated: bool,
}

impl std::ops::Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

enum Condition {
    Unknown,
    All(Vec<Literal>),
    Select([Literal; 3]),
    AtMost(Form<BigInt>, BigInt),
}

/// Constraints as plain data.
struct System {
    /// Each after those that it is made of. The first is true.
    conditions: Vec<Condition>,
    asserted: Vec<Literal>,
    variables: usize,
}

impl System {
    fn add(&mut self, condition: Condition) -> Literal {
        self.conditions.push(condition);
        Literal { index: self.conditions.len() - 1, is_negated: false }
    }

    fn assertions(&self) -> Vec<Bool> {
        let number = |value: &BigInt| value.to_string().parse::<Int>().expect("these are digits");
        let multiple = |(variable, by): &(Variable, BigInt)| number(by) * Int::new_const(format!("n{variable}"));
        let truth =
            |done: &[Bool], it: Literal| if it.is_negated { done[it.index].not() } else { done[it.index].clone() };
        let mut done = Vec::new();
        for condition in &self.conditions {
            done.push(match condition {
                Condition::Unknown => Bool::new_const(done.len() as u32),
                Condition::All(members) => {
                    Bool::and(&Vec::from_iter(members.iter().map(|&member| truth(&done, member))))
                }
                Condition::Select(parts) => {
                    let [condition, then, otherwise] = parts.map(|part| truth(&done, part));
                    condition.ite(&then, &otherwise)
                }
                Condition::AtMost(form, limit) => {
                    let summands: Vec<Int> = form.parts.iter().map(multiple).chain([number(&form.constant)]).collect();
                    Int::add(&summands).le(number(limit))
                }
            });
        }
        self.asserted.iter().map(|&literal| truth(&done, literal)).collect()
    }
}

impl Logic for System {
    type Bit = Literal;

    fn one(&self) -> Literal {
        Literal { index: 0, is_negated: false }
    }

    fn and(&mut self, a: Literal, b: Literal) -> Literal {
        self.all([a, b])
    }

    fn all(&mut self, members: impl IntoIterator<Item = Literal>) -> Literal {
        self.add(Condition::All(members.into_iter().collect()))
    }

    fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        self.select(a, !b, b)
    }

    fn select(&mut self, condition: Literal, then: Literal, otherwise: Literal) -> Literal {
        self.add(Condition::Select([condition, then, otherwise]))
    }
}

impl Arithmetic<BigInt> for System {
    type Logic = Self;

    fn logic(&mut self) -> &mut Self {
        self
    }

    fn proposition(&mut self) -> Literal {
        self.add(Condition::Unknown)
    }

    fn variable(&mut self, _: BigInt, _: u32) -> Variable {
        self.variables += 1;
        self.variables
    }

    fn require(&mut self, condition: Literal, form: &Form<BigInt>, limit: BigInt) {
        let holds = self.add(Condition::AtMost(form.clone(), limit));
        let implied = if condition == self.one() { holds } else { !self.and(condition, !holds) };
        self.asserted.push(implied);
    }

    fn at_most(&mut self, form: &Form<BigInt>, limit: BigInt) -> Option<Literal> {
        Some(self.add(Condition::AtMost(form.clone(), limit)))
    }
}

/// Whether the formulas are shown to contradict each other.
pub fn refutes_linearly(g: &Graph, formulas: &[Term], budget: &mut Budget) -> bool {
    let cone = g.cone(formulas);
    if CONTEXT_COST + TERM_COST * cone.len() as u64 > budget.left() / 2 {
        return false;
    }
    let system = System { conditions: vec![Condition::All(Vec::new())], asserted: Vec::new(), variables: 0 };
    let mut encoder = Encoder::new(g, formulas, &cone, system);
    for &formula in formulas {
        let truth = encoder.truth(formula);
        encoder.target.asserted.push(truth);
    }
    let system = encoder.target;
    let size = |condition: &Condition| match condition {
        Condition::AtMost(form, _) => 1 + form.parts.len() as u64,
        _ => 1,
    };
    let cost = TERM_COST * system.conditions.iter().map(size).sum::<u64>();
    let check = |budget: &mut Budget| Strategy::Linear.check(&system.assertions(), budget).answer == SatResult::Unsat;
    encoder.knowledge.is_contradictory || in_context(cost, budget, check) == Some(true)
}
