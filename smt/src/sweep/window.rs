//! The few terms in which two terms differ. All below them are inputs, so what holds in a window holds in the formula.

use crate::goal::assertions;
use crate::term::{Args, Graph, Kind, Node, Symbol, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

const MAX_TERMS: usize = 64;
const MAX_FACTS: usize = 8;
/// How many terms a fact may add to a window.
const MAX_FACT_TERMS: usize = 12;
/// What a term of a window costs before any solving.
const TERM_COST: u64 = 8;

pub struct Window {
    sides: [Term; 2],
    operations: BTreeSet<Term>,
    inputs: BTreeSet<Term>,
}

fn is_operation(node: &Node) -> bool {
    !matches!(node.kind, Kind::Const(_) | Kind::Apply(_))
}

impl Window {
    /// It has what only one side has, and `depth` levels of what both have.
    pub fn around(g: &Graph, sides: [Term; 2], depth: u32) -> Self {
        const BOTH: u8 = 3;
        let mut window = Self { sides, operations: BTreeSet::new(), inputs: BTreeSet::new() };
        // A term's users are newer than it, so by its turn it is known which sides have it.
        let mut pending = BTreeMap::from([(sides[0], (1, depth)), (sides[1], (2, depth))]);
        while let Some((term, (owners, levels))) = pending.pop_last() {
            let node = g.node(term);
            let below = if owners == BOTH { levels.checked_sub(1) } else { Some(depth) };
            let has_room = window.size() + pending.len() + node.args.len() <= MAX_TERMS;
            let is_opened = is_operation(&node) && below.is_some() && has_room;
            if is_opened {
                window.operations.insert(term);
            } else if !g.is_const(term) {
                window.inputs.insert(term);
            }
            for arg in node.args.into_iter().filter(|&arg| !g.is_const(arg)) {
                if is_opened || pending.contains_key(&arg) {
                    let (its_owners, its_levels) = pending.entry(arg).or_default();
                    (*its_owners, *its_levels) = (*its_owners | owners, below.unwrap_or(0).max(*its_levels));
                }
            }
        }
        window
    }

    pub fn size(&self) -> usize {
        self.operations.len() + self.inputs.len()
    }

    pub fn cost(&self) -> u64 {
        TERM_COST * self.size() as u64
    }

    /// The operations that lead from the window's terms to this one, if it is made of those in a few steps.
    fn steps_to(&self, g: &Graph, fact: Term) -> Option<FxHashSet<Term>> {
        let (mut steps, mut pending) = (FxHashSet::default(), vec![fact]);
        while let Some(term) = pending.pop() {
            if !g.is_const(term)
                && !self.operations.contains(&term)
                && !self.inputs.contains(&term)
                && steps.insert(term)
            {
                pending.extend(
                    Some(g.node(term)).filter(|node| is_operation(node) && steps.len() <= MAX_FACT_TERMS)?.args,
                );
            }
        }
        Some(steps)
    }

    /// That the facts hold and the sides differ, as a term of `shapes`.
    pub fn denial(&self, g: &Graph, facts: &[Term], shapes: &Graph) -> Term {
        let mut copies = FxHashMap::default();
        for (number, &input) in (0..).zip(&self.inputs) {
            let variable = shapes.apply(Symbol::plain(number), g.active_bits(input).max(1), &[]);
            copies.insert(input, shapes.zext(variable, g.width(input)));
        }
        let copy = |copies: &FxHashMap<Term, Term>, term| {
            g.value(term).map_or_else(|| copies[&term], |it| shapes.constant(it))
        };
        let mut operations = self.operations.clone();
        operations.extend(facts.iter().flat_map(|&fact| self.steps_to(g, fact).expect("the fact is about the window")));
        for term in operations {
            let node = g.node(term);
            let args: Args = node.args.iter().map(|&arg| copy(&copies, arg)).collect();
            copies.insert(term, shapes.build(&node.kind, node.width, &args));
        }
        let [a, b] = self.sides.map(|side| copy(&copies, side));
        shapes.all(facts.iter().map(|&fact| copy(&copies, fact)).chain([shapes.not(shapes.eq(a, b))]))
    }
}

/// A formula's assertions, by the terms near their tops.
pub struct Facts(FxHashMap<Term, Vec<Term>>);

impl Facts {
    pub fn new(g: &Graph, formula: Term) -> Self {
        let mut users: FxHashMap<Term, Vec<Term>> = FxHashMap::default();
        for fact in assertions(g, formula) {
            let mut pending = BTreeSet::from([fact]);
            for _ in 0..MAX_FACT_TERMS {
                let Some(term) = pending.pop_last() else { break };
                pending.extend(g.node(term).args.into_iter().filter(|&arg| !g.is_const(arg)));
                users.entry(term).or_default().push(fact);
            }
        }
        Self(users)
    }

    /// Those that speak only of the window's terms.
    pub fn about(&self, g: &Graph, window: &Window) -> Vec<Term> {
        let near = window.operations.iter().chain(&window.inputs).filter_map(|term| self.0.get(term));
        let near: BTreeSet<Term> = near.flat_map(|facts| facts.iter().take(2 * MAX_FACTS)).copied().collect();
        near.into_iter().filter(|&fact| window.steps_to(g, fact).is_some()).take(MAX_FACTS).collect()
    }
}
