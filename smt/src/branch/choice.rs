//! What to split a case on. The aim is to make the two sides of the goal one term, so the first choice is the simplest
//! selection that only one of them has.

use super::distance::{Nearness, is_offset};
use crate::cost::is_costly;
use crate::goal::{Goal, assertions};
use crate::ranges::{Knowledge, MAX_BITS};
use crate::term::{Graph, Kind, Node, Term};
use rustc_hash::FxHashSet;

/// The most values of an index that are tried one by one.
const MAX_INDICES: usize = 8;
const MAX_CANDIDATES: usize = 16;
const MAX_COSTLY: usize = 32;
const MAX_PLAIN_TERMS: usize = 8;

/// Conditions of which one always holds.
type Split = Vec<Term>;

/// The conditions that a formula is made of, oldest first.
fn atoms(g: &Graph, formula: Term) -> Vec<Term> {
    let mut seen = FxHashSet::default();
    let mut atoms = Vec::new();
    let mut pending = vec![formula];
    while let Some(term) = pending.pop() {
        if seen.insert(term) {
            let node = g.node(term);
            match node.kind {
                Kind::Not | Kind::And | Kind::Xor | Kind::Ite => pending.extend(node.args),
                _ => atoms.push(term),
            }
        }
    }
    atoms.sort_unstable();
    atoms
}

fn is_low_bit(g: &Graph, atom: Term) -> bool {
    let node = g.node(atom);
    let is_of_offset = |word: Term| {
        let whole = |term: Term| g.args_if(term, &Kind::Extract(0)).map_or(term, |args| args[0]);
        g.summands(word).any(|summand| is_offset(g, whole(summand)))
    };
    matches!(node.kind, Kind::Extract(low) if low < 6 && node.width == 1 && is_of_offset(node.args[0]))
}

/// The condition of a selection, which an extended bit is too.
fn selector(g: &Graph, term: Term) -> Option<Term> {
    let node = g.node(term);
    match (&node.kind, &node.args[..]) {
        (Kind::Ite, &[condition, ..]) => Some(condition),
        (Kind::SExt, &[bit]) | (Kind::Concat, &[_, bit])
            if g.width(bit) == 1 && g.args_if(bit, &Kind::And).is_some() =>
        {
            Some(bit)
        }
        _ => None,
    }
}

struct Chooser<'c> {
    g: &'c Graph,
    cone: Vec<Term>,
}

impl Chooser<'_> {
    /// A split that decides the condition, or brings that closer.
    fn on_condition(&self, condition: Term) -> Option<Split> {
        let (g, atoms) = (self.g, atoms(self.g, condition));
        let plain = atoms.iter().copied().find(|&atom| Nearness::of(g, atom).is_none());
        self.on_atom(plain.or(atoms.first().copied())?)
    }

    fn on_atom(&self, atom: Term) -> Option<Split> {
        let (g, node) = (self.g, self.g.node(atom));
        let near = Nearness::of(g, atom);
        let operands = node.args.iter().filter(|&&arg| g.width(arg) > 1 && matches!(node.kind, Kind::Eq | Kind::Ult));
        let summands: Vec<Term> = operands.flat_map(|&arg| g.summands(arg)).collect();
        if let Some(selection) = summands.iter().find_map(|&term| g.args_if(term, &Kind::Ite)) {
            return self.on_condition(selection[0]);
        }
        if let Some(index) = summands.iter().find_map(|&term| self.on_index(term)) {
            return Some(index);
        }
        near.and_then(|near| near.cases(g, &self.cone)).or_else(|| Some(vec![g.not(atom), atom]))
    }

    fn on_index(&self, term: Term) -> Option<Split> {
        let g = self.g;
        let is_small = g.width(term) <= MAX_BITS && g.active_bits(term) <= 8;
        let values = is_small.then(|| Knowledge::new(g).of(term).listed(MAX_INDICES))??;
        Some(values.into_iter().map(|value| g.eq_int(term, value)).collect())
    }

    fn on_selection(&self, terms: impl IntoIterator<Item = Term>) -> Option<Split> {
        let g = self.g;
        // Which byte of a value is read follows from the distance, which a later selection tests.
        let is_bit = |&condition: &Term| atoms(g, condition).iter().all(|&atom| is_low_bit(g, atom));
        let conditions = terms.into_iter().filter_map(|term| selector(g, term)).filter(|it| !is_bit(it));
        self.on_condition(conditions.take(MAX_CANDIDATES).min_by_key(|&condition| g.cone(&[condition]).len().ilog2())?)
    }

    /// The values of a distance that is known to be short.
    fn on_run(&self, asserted: &[Term]) -> Option<Split> {
        let g = self.g;
        let runs = asserted.iter().filter(|&&it| g.args_if(it, &Kind::Ult).is_some() && Nearness::of(g, it).is_some());
        let sides = runs.filter_map(|&run| g.args_if(run, &Kind::Ult)).filter(|sides| g.is_const(sides[1]));
        let sides = sides.min_by_key(|sides| g.value_u64(sides[1]))?;
        let index = g.summands(sides[0]).find_map(|summand| self.on_index(summand));
        index.or_else(|| Some((0..g.value_u64(sides[1])?).map(|value| g.eq_int(sides[0], value)).collect()))
    }
}

/// Tells whether a part of the goal has a selection or a distance of its own.
pub fn can_split(g: &Graph, goal: Goal) -> impl Fn(Term) -> bool {
    let assumed = g.cone(&[goal.assumed]);
    let is_choice = |term: Term| g.args_if(term, &Kind::Ite).is_some() && assumed.binary_search(&term).is_err();
    let mut splittable = FxHashSet::default();
    for term in g.cone(&[goal.denial, g.not(goal.denial)]) {
        if g.node(term).args.iter().any(|arg| splittable.contains(arg))
            || is_choice(term)
            || is_open_distance(g, term, goal)
        {
            splittable.insert(term);
        }
    }
    move |claim| splittable.contains(&claim)
}

/// Whether the term tests a distance, and is more than a part of the goal.
fn is_open_distance(g: &Graph, term: Term, goal: Goal) -> bool {
    Nearness::of(g, term).is_some_and(|near| near.is_between_pointers(g))
        && term != goal.denial
        && g.not(term) != goal.denial
}

/// The terms that only one of a pair has below it.
fn differences(g: &Graph, pairs: impl Iterator<Item = [Term; 2]>) -> Vec<Term> {
    let mut differing = Vec::new();
    for [a, b] in pairs.map(|pair| pair.map(|side| g.cone(&[side]))) {
        differing.extend(a.iter().filter(|term| b.binary_search(term).is_err()));
        differing.extend(b.iter().filter(|term| a.binary_search(term).is_err()));
    }
    differing.sort_unstable();
    differing
}

/// The first two costly operations that differ in just one operand, and so are likely to be one of the source and the same
/// of the target.
fn twins(g: &Graph, cone: &[Term]) -> Option<[Term; 2]> {
    let costly: Vec<(Term, Node)> =
        cone.iter().map(|&it| (it, g.node(it))).filter(|(_, node)| is_costly(g, node)).collect();
    let are_twins = |a: &Node, b: &Node| {
        (&a.kind, a.width) == (&b.kind, b.width) && a.args.iter().filter(|arg| !b.args.contains(arg)).count() == 1
    };
    costly.iter().take(MAX_COSTLY).enumerate().find_map(|(at, (term, node))| {
        let is_twin =
            |(older, its_node): &&(Term, Node)| are_twins(its_node, node) && !g.cone(&[*term]).contains(older);
        costly[..at].iter().find(is_twin).map(|(older, _)| [*older, *term])
    })
}

/// A split that brings the sides of the goal's equations closer.
pub fn for_equations(g: &Graph, goal: Goal) -> Option<Split> {
    let assumed = g.cone(&[goal.assumed]);
    let cone = g.cone(&[goal.assumed, goal.denial]);
    let open = atoms(g, goal.denial).into_iter().filter(|atom| assumed.binary_search(atom).is_err());
    let sides = open.filter_map(|atom| g.args_if(atom, &Kind::Eq)).map(|sides| [sides[0], sides[1]]);
    let pairs = sides.filter(|sides| !g.is_const(sides[0]) && !g.is_const(sides[1])).chain(twins(g, &cone));
    Chooser { g, cone }.on_selection(differences(g, pairs))
}

/// A split on the way to fixing a distance between pointers that the goal depends on.
pub fn for_distances(g: &Graph, goal: Goal) -> Option<Split> {
    let own = g.cone(&[goal.denial]);
    let near = own.iter().copied().find(|&term| is_open_distance(g, term, goal))?;
    let chooser = Chooser { g, cone: g.cone(&[goal.assumed, goal.denial]) };
    // It mostly counts only beside other conditions, such as that the pointers have one object.
    let conjunction = own.iter().copied().find(|&it| g.args_if(it, &Kind::And).is_some_and(|all| all.contains(&near)));
    let beside = conjunction.map(|it| g.conjuncts(it)).unwrap_or_default();
    let is_plain = |&it: &Term| g.cone(&[it]).len() <= MAX_PLAIN_TERMS && Nearness::of(g, it).is_none();
    for_equations(g, goal).or_else(|| chooser.on_condition(beside.into_iter().find(is_plain).unwrap_or(near)))
}

/// A split on something that the goal has and the assumptions lack.
pub fn for_rest(g: &Graph, goal: Goal) -> Option<Split> {
    let assumed = g.cone(&[goal.assumed]);
    let mut own = g.cone(&[goal.denial]);
    let chooser = Chooser { g, cone: g.cone(&[goal.assumed, goal.denial]) };
    let has_bits = own.iter().any(|&term| is_low_bit(g, term));
    own.retain(|term| assumed.binary_search(term).is_err());
    chooser.on_selection(own).or_else(|| has_bits.then(|| chooser.on_run(&assertions(g, goal.assumed)))?)
}
