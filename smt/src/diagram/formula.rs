//! Terms as decision diagrams, which settle formulas of sums, comparisons and bitwise operations without Z3.
//!
//! Bits that meet in an operation are put next to each other in the order, the most significant first. A carry or a
//! comparison then adds a few nodes for each bit, at any width. Whatever has no small diagram, such as a wide product,
//! becomes a variable; so does a function's result. "Unsatisfiable" is therefore exact, and a model must be checked.

use super::bdd::{Bit, Diagrams, Level, ZERO};
use crate::budget::Budget;
use crate::circuit::{Logic, circuit};
use crate::cost::is_opaque;
use crate::query::Solution;
use crate::term::{Graph, Kind, Node, Term};
use gepard_apint::ApInt;
use rustc_hash::FxHashMap;

/// The most that one diagram may cost. A larger one would take hundreds of megabytes.
pub const MAX_DIAGRAM: u64 = 500_000;
const MAX_LEAVES: u32 = 64;
const MAX_WIDTH: u32 = 512;
/// Positions lie within this distance of 0.
const POSITIONS: i64 = 1 << 20;
/// How many steps on diagrams take as long as a unit of a budget.
const STEPS_PER_UNIT: u64 = 2;

/// A value for each term that is a variable.
pub type Assignment = Vec<(Term, ApInt)>;

pub struct Formula {
    diagrams: Diagrams,
    /// The terms that are variables, each with the position of its lowest bit.
    leaves: Vec<(Term, i64)>,
    words: FxHashMap<Term, Vec<Bit>>,
}

/// Each link says that the first term's lowest bit lies that far above the second's.
fn links(g: &Graph, term: Term, node: &Node) -> Vec<(Term, Term, i64)> {
    let args = &node.args;
    match node.kind {
        Kind::Extract(low) => vec![(term, args[0], low.into())],
        Kind::Eq | Kind::Ult | Kind::Slt => vec![(args[0], args[1], 0)],
        Kind::Mul if g.is_const(args[0]) => {
            vec![(args[1], term, g.value(args[0]).map_or(0, |it| it.trailing_zeros().into()))]
        }
        Kind::Concat => {
            let mut low = i64::from(node.width);
            let link = |&part: &Term| {
                low -= i64::from(g.width(part));
                (part, term, low)
            };
            args.iter().map(link).collect()
        }
        _ => args.iter().map(|&arg| (arg, term, 0)).collect(),
    }
}

/// Terms whose positions are fixed relative to each other. Where links disagree, the first counts.
#[derive(Default)]
struct Alignment(FxHashMap<Term, (Term, i64)>);

impl Alignment {
    /// The term that stands for its group, and the distance above that one.
    fn find(&self, mut term: Term) -> (Term, i64) {
        let mut distance = 0;
        while let Some(&(next, step)) = self.0.get(&term) {
            (term, distance) = (next, distance + step);
        }
        (term, distance)
    }

    fn link(&mut self, upper: Term, lower: Term, distance: i64) {
        let ((a, above_a), (b, above_b)) = (self.find(upper), self.find(lower));
        let gap = distance + above_b - above_a;
        if a != b {
            self.0.insert(a.max(b), if a > b { (b, gap) } else { (a, -gap) });
        }
    }
}

impl Formula {
    /// `held` is taken for a variable, whatever it is. `None` if the formulas are too large to try.
    fn new(g: &Graph, formulas: &[Term], held: Option<Term>, units: u64) -> Option<Self> {
        let (mut inner, mut leaves, mut pending) = (FxHashMap::default(), Vec::new(), formulas.to_vec());
        while let Some(term) = pending.pop() {
            if !inner.contains_key(&term) && !leaves.contains(&term) {
                let node = g.node(term);
                if node.width > MAX_WIDTH || leaves.len() == MAX_LEAVES as usize {
                    return None;
                } else if held == Some(term) || is_opaque(g, &node) {
                    leaves.push(term);
                } else {
                    pending.extend(&node.args);
                    inner.insert(term, node);
                }
            }
        }
        let mut inner: Vec<(Term, Node)> = inner.into_iter().collect();
        inner.sort_unstable_by_key(|entry| entry.0);
        leaves.sort_unstable();
        let (mut alignment, is_word) = (Alignment::default(), |term: Term| g.width(term) > 1 && !g.is_const(term));
        for (upper, lower, distance) in inner.iter().flat_map(|(term, node)| links(g, *term, node)) {
            if is_word(upper) && is_word(lower) {
                alignment.link(upper, lower, distance);
            }
        }
        // Groups that share no operation only meet in conditions, so each gets a stretch of its own. Conditions go first.
        let mut groups: Vec<Term> = leaves.iter().map(|&leaf| alignment.find(leaf).0).collect();
        groups.sort_unstable_by_key(|&group| (std::cmp::Reverse(g.width(group)), group));
        groups.dedup();
        let position = |&leaf: &Term| {
            let (group, distance) = alignment.find(leaf);
            let stretch = groups.iter().position(|&other| other == group).unwrap_or(0) as i64;
            (leaf, stretch * 4 * i64::from(MAX_WIDTH) + distance.clamp(-POSITIONS / 2, POSITIONS / 2))
        };
        let leaves = leaves.iter().map(position).collect();
        let diagrams = Diagrams::new(units.min(MAX_DIAGRAM) * STEPS_PER_UNIT);
        let mut built = Self { diagrams, leaves, words: FxHashMap::default() };
        for (index, (leaf, _)) in built.leaves.clone().into_iter().enumerate() {
            let mut word: Vec<Bit> =
                (0..g.active_bits(leaf)).map(|bit| built.diagrams.variable(built.level(index, bit))).collect();
            word.resize(g.width(leaf) as usize, ZERO);
            built.words.insert(leaf, word);
        }
        for (term, node) in inner {
            if built.diagrams.is_exhausted() {
                break;
            }
            built.diagrams.steps += 2 + u64::from(node.width) / 8;
            let args: Vec<&[Bit]> = node.args.iter().map(|arg| &built.words[arg][..]).collect();
            let word = circuit(&mut built.diagrams, g, &node, &args).expect("only leaves lack one");
            built.words.insert(term, word);
        }
        Some(built)
    }

    fn level(&self, leaf: usize, bit: u32) -> Level {
        (POSITIONS - self.leaves[leaf].1 - i64::from(bit)) as Level * MAX_LEAVES + leaf as Level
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
                let value = |(index, &(leaf, _)): (usize, &(Term, i64))| {
                    let width = g.width(leaf);
                    let set = (0..width).filter(|&bit| ones.binary_search(&built.level(index, bit)).is_ok());
                    (leaf, set.fold(ApInt::zero(width), |value, bit| value.or(&ApInt::one_bit(width, bit))))
                };
                Solution::Sat(built.leaves.iter().enumerate().map(value).collect())
            }
        }
    }

    /// All values of `term` that the conditions allow, if they speak of nothing else and allow at most `most`.
    pub fn values(g: &Graph, term: Term, conditions: &[Term], most: usize, budget: &mut Budget) -> Option<Vec<ApInt>> {
        let (built, all) = Self::conjunction(g, conditions, Some(term), budget)?;
        if !matches!(built.leaves[..], [(only, _)] if only == term) {
            return None;
        }
        let width = g.width(term);
        let (mut found, mut pending) = (Vec::new(), vec![(all, g.active_bits(term), ApInt::zero(width))]);
        while let Some((rest, bits, value)) = pending.pop() {
            match bits.checked_sub(1) {
                _ if rest == ZERO => {}
                None if found.len() == most => return None,
                None => found.push(value),
                Some(bit) => {
                    let [low, high] = built.diagrams.branches(rest, built.level(0, bit));
                    pending.extend((high != ZERO).then(|| (high, bit, value.or(&ApInt::one_bit(width, bit)))));
                    pending.push((low, bit, value));
                }
            }
        }
        Some(found)
    }
}
