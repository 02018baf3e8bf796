//! Proof by cases on what makes a formula hard: the amount of a shift, or a factor or divisor that can have few values,
//! such as a power of two. With that fixed, most cases fold away, and a decision diagram settles the others.

use crate::budget::Budget;
use crate::cost::{is_opaque, weight};
use crate::diagram::{self, Formula};
use crate::simplify::simplify;
use crate::term::{FALSE, Graph, Kind, Node, TRUE, Term};
use gepard_apint::ApInt;
use rustc_hash::FxHashSet;

const MAX_DEPTH: u32 = 6;
/// A patient caller tries every value of an operand this narrow.
const NARROW_BITS: u32 = 11;
const MAX_CANDIDATES: usize = 12;
/// What rebuilding and simplifying one term costs.
const TERM_COST: u64 = 3;
/// The most that one case's diagram may cost.
const CASE_BUDGET: u64 = 30_000;

/// Refutes a case that nothing here can, within a budget.
pub type Fallback<'f> = &'f dyn Fn(Term, &mut Budget) -> bool;

pub struct Splitter<'s> {
    pub g: &'s Graph,
    pub budget: &'s mut Budget,
    /// Only a patient caller has one.
    pub fallback: Option<Fallback<'s>>,
}

struct Split {
    term: Term,
    values: Vec<ApInt>,
    /// The values are all amounts below this width, and there is a last case for the others.
    below: Option<u32>,
}

fn is_shift(node: &Node) -> bool {
    matches!(node.kind, Kind::Shl | Kind::LShr | Kind::AShr)
}

fn unextended(g: &Graph, term: Term) -> Term {
    match g.args_if(term, &Kind::Concat).as_deref() {
        Some(&[high, low]) if g.is_zero(high) == TRUE => low,
        _ => term,
    }
}

/// The operands that would make an operation easy if they were constants.
fn hard_operands(g: &Graph, node: &Node) -> Vec<Term> {
    let operands = match node.kind {
        Kind::Shl | Kind::LShr | Kind::AShr | Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem => &node.args[1..],
        Kind::Mul | Kind::MulOverflows(_) if !g.is_const(node.args[0]) => &node.args[..],
        _ => &[],
    };
    operands.iter().filter(|&&operand| !g.is_const(operand)).map(|&operand| unextended(g, operand)).collect()
}

fn conjuncts(g: &Graph, formula: Term) -> Vec<Term> {
    g.conjuncts(formula).into_iter().flat_map(|conjunct| g.conjuncts(conjunct)).collect()
}

/// Whether a condition depends on nothing but `subject`, in a way that a diagram can follow.
fn is_only_about(g: &Graph, condition: Term, subject: Term) -> bool {
    let mut seen = FxHashSet::from_iter([subject]);
    let mut pending = vec![condition];
    while let Some(term) = pending.pop() {
        if seen.insert(term) {
            let node = g.node(term);
            if is_opaque(g, &node) {
                return false;
            }
            pending.extend(node.args);
        }
    }
    true
}

impl Splitter<'_> {
    /// Whether the formula has cases, and all are unsatisfiable.
    pub fn refutes(&mut self, formula: Term) -> bool {
        let cone = self.g.cone(&[formula]);
        self.choose(formula, &cone).is_some_and(|split| self.refutes_each(formula, &cone, &split, 0))
    }

    /// Like `refutes`, but only if there is a product or a quotient, and an operand with few possible values.
    pub fn refutes_by_factor(&mut self, formula: Term) -> bool {
        let (g, cone) = (self.g, self.g.cone(&[formula]));
        let has_factor = |node: Node| !is_shift(&node) && !hard_operands(g, &node).is_empty();
        let split = cone.iter().any(|&term| has_factor(g.node(term))).then(|| self.choose(formula, &cone)).flatten();
        split.is_some_and(|split| split.below.is_none() && self.refutes_each(formula, &cone, &split, 0))
    }

    fn refutes_case(&mut self, formula: Term, depth: u32) -> bool {
        if formula == FALSE {
            return true;
        }
        let cone = self.g.cone(&[formula]);
        let split = (depth < MAX_DEPTH).then(|| self.choose(formula, &cone)).flatten();
        let cost_of_split = split.as_ref().map(|split| TERM_COST * (cone.len() * split.values.len()) as u64);
        if self.budget.within(cost_of_split.unwrap_or(CASE_BUDGET), |part| diagram::refutes(self.g, formula, part)) {
            return true;
        }
        match split {
            Some(split) => self.refutes_each(formula, &cone, &split, depth),
            None => self.fallback.is_some_and(|fallback| fallback(formula, self.budget)),
        }
    }

    fn refutes_each(&mut self, formula: Term, cone: &[Term], split: &Split, depth: u32) -> bool {
        let g = self.g;
        let count = split.values.len();
        let start = self.budget.spent();
        let is_variable = g.node(split.term).args.is_empty();
        let cost = TERM_COST * weight(g, cone);
        // From the middle, since the ends are often special, and so say little of what the rest will take.
        for done in 0..count {
            let is_affordable =
                done < 2 || (self.budget.spent() - start) / done as u64 * (count - done) as u64 <= self.budget.left();
            if self.budget.left() < cost || !is_affordable {
                return false;
            }
            self.budget.spend(cost);
            let value = g.constant(split.values[(done + count / 2) % count].clone());
            let mut case = [formula];
            g.rewrite(&mut case, cone, |term, _| (term == split.term).then_some(value));
            let case = if is_variable { case[0] } else { g.and(case[0], g.eq(split.term, value)) };
            if case != FALSE && !self.refutes_case(pinned(g, simplify(g, case)), depth + 1) {
                return false;
            }
        }
        let Some(width) = split.below.filter(|&width| count == width as usize) else { return true };
        let mut rest = [formula];
        g.rewrite(&mut rest, cone, |_, node| {
            let is_too_far = is_shift(node) && node.width <= width && unextended(g, node.args[1]) == split.term;
            is_too_far.then(|| g.shift(node.kind.clone(), node.args[0], g.int(node.width, node.width.into())))
        });
        let beyond = g.ult(g.int(g.width(split.term), u64::from(width) - 1), split.term);
        self.refutes_case(simplify(g, g.and(rest[0], beyond)), depth + 1)
    }

    fn choose(&mut self, formula: Term, cone: &[Term]) -> Option<Split> {
        let g = self.g;
        let nodes: Vec<Node> = cone.iter().map(|&term| g.node(term)).collect();
        let operands: Vec<Term> = nodes.iter().flat_map(|node| hard_operands(g, node)).collect();
        if operands.is_empty() {
            return None;
        }
        // Fixing a variable fixes all that is made of it.
        let mut candidates = g.cone(&operands);
        candidates.retain(|&term| g.width(term) > 1 && (g.symbol(term).is_some() || operands.contains(&term)));
        let conditions = conjuncts(g, formula);
        let by_values = candidates.iter().copied().take(MAX_CANDIDATES).find_map(|term| {
            let about: Vec<Term> = conditions.iter().copied().filter(|&it| is_only_about(g, it, term)).collect();
            let most = 2 * g.width(term).max(64) as usize + 2;
            about.first()?;
            let values = self.budget.within(4 * CASE_BUDGET, |part| Formula::values(g, term, &about, most, part))?;
            Some(Split { term, values, below: None })
        });
        let by_amount = || {
            let shifts = nodes.iter().filter(|node| is_shift(node) && !g.is_const(node.args[1]));
            let shift = shifts.min_by_key(|node| (unextended(g, node.args[1]), std::cmp::Reverse(node.width)))?;
            let term = unextended(g, shift.args[1]);
            let count = u128::from(shift.width).min(1 << g.width(term).min(32));
            let values = (0..count).map(|amount| ApInt::new(g.width(term), amount)).collect();
            Some(Split { term, values, below: Some(shift.width) })
        };
        let by_every_value = || {
            let term = *candidates.iter().find(|&&term| g.width(term) <= NARROW_BITS && self.fallback.is_some())?;
            let values = (0..1 << g.width(term)).map(|value| ApInt::new(g.width(term), value)).collect();
            Some(Split { term, values, below: None })
        };
        by_values.or_else(by_amount).or_else(by_every_value)
    }
}

/// A formula that is satisfiable if this one is, with the variables that it equates to constants replaced.
fn pinned(g: &Graph, formula: Term) -> Term {
    let equations = conjuncts(g, formula).into_iter().filter_map(|conjunct| g.args_if(conjunct, &Kind::Eq));
    let sides = equations.flat_map(|args| [(args[0], args[1]), (args[1], args[0])]);
    let pins: Vec<_> = sides.filter(|&(name, value)| g.symbol(name).is_some() && g.is_const(value)).collect();
    if pins.is_empty() {
        return formula;
    }
    let mut root = [formula];
    g.rewrite(&mut root, &g.cone(&[formula]), |term, _| {
        pins.iter().find_map(|&(name, value)| (name == term).then_some(value))
    });
    simplify(g, root[0])
}
