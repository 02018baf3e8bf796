//! Terms as decision diagrams, which settle formulas of sums, comparisons and bitwise operations.
//!
//! Whatever has no small diagram, such as a wide product, becomes a variable; so does a function's result. "Unsatisfiable"
//! is therefore exact, and a model must be checked.

use super::bdd::{Bit, Diagrams, ZERO};
use super::order::{Leaf, MAX_LEAVES, MAX_WIDTH, placed};
use crate::budget::Budget;
use crate::circuit::{Logic, circuit};
use crate::cost::is_opaque;
use crate::query::Solution;
use crate::term::{Graph, Node, Term};
use gepard_apint::ApInt;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The most that one diagram may cost. A larger one would take hundreds of megabytes.
pub const MAX_DIAGRAM: u64 = 500_000;
/// How many steps on diagrams take as long as a unit of a budget.
const STEPS_PER_UNIT: u64 = 2;

/// A value for each term that is a variable.
pub type Assignment = BTreeMap<Term, ApInt>;

pub struct Formula {
    diagrams: Diagrams,
    leaves: Vec<Leaf>,
    words: FxHashMap<Term, Vec<Bit>>,
}

impl Formula {
    /// `held` is taken for a variable, whatever it is. `None` if the formulas are too large to try.
    fn new(g: &Graph, formulas: &[Term], held: Option<Term>, units: u64) -> Option<Self> {
        let mut operations = BTreeMap::new();
        let mut leaves = Vec::new();
        let mut pending = formulas.to_vec();
        while let Some(term) = pending.pop() {
            if operations.contains_key(&term) || leaves.contains(&term) {
                continue;
            }
            let node = g.node(term);
            if node.width > MAX_WIDTH || leaves.len() == MAX_LEAVES {
                return None;
            } else if held == Some(term) || is_opaque(g, &node) {
                leaves.push(term);
            } else {
                pending.extend(&node.args);
                operations.insert(term, node);
            }
        }
        leaves.sort_unstable();
        let diagrams = Diagrams::new(units.min(MAX_DIAGRAM) * STEPS_PER_UNIT);
        let mut built = Self { diagrams, leaves: placed(g, &leaves, &operations), words: FxHashMap::default() };
        built.build(g, &operations);
        Some(built)
    }

    fn build(&mut self, g: &Graph, operations: &BTreeMap<Term, Node>) {
        for leaf in &self.leaves {
            let mut word: Vec<Bit> =
                (0..g.active_bits(leaf.term)).map(|bit| self.diagrams.variable(leaf.level(bit))).collect();
            word.resize(g.width(leaf.term) as usize, ZERO);
            self.words.insert(leaf.term, word);
        }
        for (&term, node) in operations {
            if self.diagrams.is_exhausted() {
                break;
            }
            self.diagrams.steps += 2 + u64::from(node.width) / 8;
            let args: Vec<&[Bit]> = node.args.iter().map(|arg| &self.words[arg][..]).collect();
            let word = circuit(&mut self.diagrams, g, node, &args).expect("only leaves lack one");
            self.words.insert(term, word);
        }
    }

    /// The conjunction of the formulas, unless it takes more than `budget`. What it took is subtracted.
    fn conjunction(g: &Graph, formulas: &[Term], held: Option<Term>, budget: &mut Budget) -> Option<(Self, Bit)> {
        let mut built = Self::new(g, formulas, held, budget.left())?;
        let all = built.diagrams.all(formulas.iter().filter_map(|formula| Some(built.words.get(formula)?[0])));
        budget.spend(built.diagrams.steps / STEPS_PER_UNIT);
        (!built.diagrams.is_exhausted()).then_some((built, all))
    }

    pub fn decide(g: &Graph, formula: Term, budget: &mut Budget) -> Solution<Assignment> {
        match Self::conjunction(g, &[formula], None, budget) {
            None => Solution::Unknown,
            Some((_, ZERO)) => Solution::Unsat,
            Some((built, all)) => {
                let ones = built.diagrams.witness(all);
                let value = |leaf: &Leaf| {
                    let width = g.width(leaf.term);
                    let set = (0..width).filter(|&bit| ones.binary_search(&leaf.level(bit)).is_ok());
                    (leaf.term, set.fold(ApInt::zero(width), |value, bit| value.or(&ApInt::one_bit(width, bit))))
                };
                Solution::Sat(built.leaves.iter().map(value).collect())
            }
        }
    }

    /// All values of `term` that the conditions allow, if they speak of nothing else and allow at most `most`.
    pub fn values(g: &Graph, term: Term, conditions: &[Term], most: usize, budget: &mut Budget) -> Option<Vec<ApInt>> {
        let (built, all) = Self::conjunction(g, conditions, Some(term), budget)?;
        let leaf = match built.leaves[..] {
            [only] if only.term == term => only,
            _ => return None,
        };
        let width = g.width(term);
        let mut found = Vec::new();
        let mut pending = vec![(all, g.active_bits(term), ApInt::zero(width))];
        while let Some((rest, bits, value)) = pending.pop() {
            match bits.checked_sub(1) {
                _ if rest == ZERO => {}
                None if found.len() == most => return None,
                None => found.push(value),
                Some(bit) => {
                    let [low, high] = built.diagrams.branches(rest, leaf.level(bit));
                    pending.extend((high != ZERO).then(|| (high, bit, value.or(&ApInt::one_bit(width, bit)))));
                    pending.push((low, bit, value));
                }
            }
        }
        Some(found)
    }
}
