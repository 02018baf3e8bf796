//! Proving the rewrite and not the function. Terms that agree on samples are compared in a small window around their
//! difference, and merged if they are equal there. What is computed from them is then one term again.

mod samples;
mod window;

use self::samples::Samples;
use self::window::{Facts, Window};
use crate::budget::{Budget, GLANCE};
use crate::goal::Goal;
use crate::query::{Axioms, Query, Solution};
use crate::schedule::solve_window;
use crate::term::{FALSE, Graph, Kind, TRUE, Term};
use gepard_apint::ApInt;
use rustc_hash::FxHashMap;

/// How far each window in turn reaches into what both terms share.
const DEPTHS: [u32; 3] = [0, 2, 5];
/// What one window may cost.
const ALLOWANCE: u64 = GLANCE / 2;
/// After so many windows that were too hard, the difference is not a local one.
const MAX_FAILURES: usize = 2;

struct Sweeper<'s> {
    g: &'s Graph,
    budget: &'s mut Budget,
    samples: Samples,
    facts: Facts,
    /// The assertions that a proof relied on.
    used: Vec<Term>,
    /// Windows are copied here with their inputs numbered in order, so those of one shape are one term.
    shapes: Graph,
    /// Whether a shape has a solution, if that was found out.
    answers: FxHashMap<Term, Option<bool>>,
    failures: usize,
}

/// A term of the formula, and what it has become.
#[derive(Clone, Copy)]
struct Member {
    old: Term,
    new: Term,
}

impl Sweeper<'_> {
    fn is_satisfiable(&mut self, shape: Term) -> Option<bool> {
        let (g, budget) = (&self.shapes, &mut *self.budget);
        if g.is_const(shape) {
            return Some(shape != FALSE);
        }
        *self.answers.entry(shape).or_insert_with(|| {
            if Samples::new(g, shape, budget).satisfy(shape) {
                return Some(true);
            }
            let query = Query { g, formula: shape, axioms: &Axioms::none(), defaults: &|_, bits, _| ApInt::zero(bits) };
            match budget.within(ALLOWANCE, |part| solve_window(query, part)) {
                Solution::Sat(_) => Some(true),
                Solution::Unsat => Some(false),
                Solution::Unknown => None,
            }
        })
    }

    fn are_equal(&mut self, a: Member, b: Member) -> bool {
        let (g, mut size) = (self.g, 0);
        let equation = g.eq(a.new, b.new);
        if g.is_const(equation) {
            return equation == TRUE;
        }
        let sides = g.args_if(equation, &Kind::Eq).map_or([a.new, b.new], |sides| [sides[0], sides[1]]);
        for depth in DEPTHS {
            let window = Window::around(g, sides, depth);
            if std::mem::replace(&mut size, window.size()) == window.size() || self.budget.is_used_up() {
                continue;
            }
            self.budget.spend(window.cost());
            let facts = self.facts.about(g, &window);
            if self.samples.tell_apart(a.old, b.old, &facts) {
                continue;
            }
            match self.is_satisfiable(window.denial(g, &facts, &self.shapes)) {
                Some(true) => {}
                Some(false) => {
                    self.used.extend(facts);
                    return true;
                }
                None => {
                    self.failures += 1;
                    break;
                }
            }
        }
        false
    }
}

/// An equivalent formula, in which the terms that were shown to be equal are one.
pub fn merged(g: &Graph, formula: Term, budget: &mut Budget) -> Term {
    let (samples, facts) = (Samples::new(g, formula, budget), Facts::new(g, formula));
    let (cone, claims) = (samples.terms().to_vec(), Goal::new(g, formula).claims(g).unwrap_or_default());
    let (shapes, answers) = (Graph::new(), FxHashMap::default());
    let mut sweeper = Sweeper { g, budget, samples, facts, used: Vec::new(), shapes, answers, failures: 0 };
    let mut classes: FxHashMap<u64, Member> = FxHashMap::default();
    let mut root = [formula];
    g.rewrite(&mut root, &cone, |old, node| {
        let new = if g.node(old) == *node { old } else { g.build(&node.kind, node.width, &node.args) };
        let this = Member { old, new };
        if g.is_const(new) || sweeper.budget.is_used_up() || sweeper.failures >= MAX_FAILURES {
            return Some(new);
        }
        if let Some(value) = sweeper.samples.constant(old) {
            // Most conditions that no sample meets are only rare.
            let constant = Member { old, new: g.constant(value) };
            let is_likely = node.width > 1 || claims.binary_search(&old).is_ok();
            return Some(if is_likely && sweeper.are_equal(constant, this) { constant.new } else { new });
        }
        let signatures = sweeper.samples.signatures(old);
        let mut candidates: Vec<Member> = signatures.iter().filter_map(|it| classes.get(it).copied()).collect();
        candidates.dedup_by_key(|it| it.new);
        let equal = candidates.into_iter().find(|&candidate| sweeper.are_equal(candidate, this));
        classes.extend(signatures.into_iter().map(|signature| (signature, equal.unwrap_or(this))));
        Some(equal.unwrap_or(this).new)
    });
    g.all(sweeper.used.into_iter().chain(root))
}
