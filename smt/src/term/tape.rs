//! A formula flattened for evaluating it many times.

use super::{Graph, Kind, Symbol, Term, fold};
use gepard_apint::ApInt;
use smallvec::SmallVec;

struct Step {
    kind: Kind,
    width: u32,
    args: SmallVec<[u32; 4]>,
}

pub struct Tape {
    terms: Vec<Term>,
    steps: Vec<Step>,
}

impl Tape {
    pub fn new(g: &Graph, roots: &[Term]) -> Self {
        let mut tape = Self { terms: g.cone(roots), steps: Vec::new() };
        tape.steps = (tape.terms.iter().map(|&term| g.node(term)))
            .map(|node| {
                let args = node.args.iter().map(|&arg| tape.position(arg) as u32).collect();
                Step { kind: node.kind, width: node.width, args }
            })
            .collect();
        tape
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// Where `evaluate` puts the value of a term below the roots.
    pub fn position(&self, term: Term) -> usize {
        self.terms.binary_search(&term).expect("the term is on the tape")
    }

    /// The value of every term. `lookup` gets a symbol's position, name, width and arguments.
    pub fn evaluate(&self, mut lookup: impl FnMut(usize, Symbol, u32, &[&ApInt]) -> ApInt) -> Vec<ApInt> {
        let mut values: Vec<ApInt> = Vec::with_capacity(self.steps.len());
        for (position, step) in self.steps.iter().enumerate() {
            let value = Self::step(step, &values, |symbol, args| lookup(position, symbol, step.width, args));
            values.push(value);
        }
        values
    }

    /// Like `evaluate`, but each term that has an entry in `given` takes that value.
    pub fn evaluate_with(
        &self,
        given: &[Option<ApInt>],
        mut lookup: impl FnMut(Symbol, u32, &[&ApInt]) -> ApInt,
    ) -> Vec<ApInt> {
        let mut values: Vec<ApInt> = Vec::with_capacity(self.steps.len());
        for (step, given) in self.steps.iter().zip(given) {
            let value = given
                .clone()
                .unwrap_or_else(|| Self::step(step, &values, |symbol, args| lookup(symbol, step.width, args)));
            values.push(value);
        }
        values
    }

    /// Evaluates the terms at `positions` again, in that order.
    pub fn update(
        &self,
        values: &mut [ApInt],
        positions: &[usize],
        mut lookup: impl FnMut(Symbol, u32, &[&ApInt]) -> ApInt,
    ) {
        for &position in positions {
            let step = &self.steps[position];
            values[position] = Self::step(step, values, |symbol, args| lookup(symbol, step.width, args));
        }
    }

    fn step(step: &Step, values: &[ApInt], lookup: impl FnOnce(Symbol, &[&ApInt]) -> ApInt) -> ApInt {
        let args: SmallVec<[&ApInt; 8]> = step.args.iter().map(|&arg| &values[arg as usize]).collect();
        match step.kind {
            Kind::Apply(symbol) => lookup(symbol, &args),
            _ => fold(&step.kind, step.width, &args),
        }
    }
}
