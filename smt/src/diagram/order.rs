//! The order of a diagram's variables. Bits that meet in an operation are put next to each other, the most significant
//! first. A carry or a comparison then adds a few nodes for each bit, at any width.

use super::bdd::Level;
use crate::term::{Graph, Kind, Node, Term};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub const MAX_LEAVES: usize = 64;
pub const MAX_WIDTH: u32 = 512;
/// Positions lie within this distance of 0.
const POSITIONS: i64 = 1 << 20;

/// A term that a diagram takes for a variable.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub term: Term,
    index: usize,
    /// Of its lowest bit.
    position: i64,
}

impl Leaf {
    pub fn level(self, bit: u32) -> Level {
        (POSITIONS - self.position - i64::from(bit)) as Level * MAX_LEAVES as Level + self.index as Level
    }
}

/// Places the leaves by the operations above them.
pub fn placed(g: &Graph, leaves: &[Term], operations: &BTreeMap<Term, Node>) -> Vec<Leaf> {
    let is_word = |term: Term| g.width(term) > 1 && !g.is_const(term);
    let mut alignment = Alignment::default();
    for link in operations.iter().flat_map(|(term, node)| links(g, *term, node)) {
        if is_word(link.upper) && is_word(link.lower) {
            alignment.link(link);
        }
    }
    // Groups that share no operation only meet in conditions, so each gets a stretch of its own. Conditions go first.
    let mut groups: Vec<Term> = leaves.iter().map(|&leaf| alignment.find(leaf)).map(|(group, _)| group).collect();
    groups.sort_unstable_by_key(|&group| (Reverse(g.width(group)), group));
    groups.dedup();
    let leaf = |(index, &term): (usize, &Term)| {
        let (group, distance) = alignment.find(term);
        let stretch = groups.iter().position(|&other| other == group).unwrap_or(0) as i64;
        Leaf {
            term,
            index,
            position: stretch * 4 * i64::from(MAX_WIDTH) + distance.clamp(-POSITIONS / 2, POSITIONS / 2),
        }
    };
    leaves.iter().enumerate().map(leaf).collect()
}

/// The lowest bit of `upper` lies `distance` above that of `lower`.
struct Link {
    upper: Term,
    lower: Term,
    distance: i64,
}

fn links(g: &Graph, term: Term, node: &Node) -> Vec<Link> {
    let args = &node.args;
    match node.kind {
        Kind::Extract(low) => vec![Link { upper: term, lower: args[0], distance: low.into() }],
        Kind::Eq | Kind::Ult | Kind::Slt => vec![Link { upper: args[0], lower: args[1], distance: 0 }],
        Kind::Mul if g.is_const(args[0]) => {
            let distance = g.value(args[0]).map_or(0, |factor| factor.trailing_zeros().into());
            vec![Link { upper: args[1], lower: term, distance }]
        }
        Kind::Concat => {
            let mut low = i64::from(node.width);
            let link = |&part: &Term| {
                low -= i64::from(g.width(part));
                Link { upper: part, lower: term, distance: low }
            };
            args.iter().map(link).collect()
        }
        _ => args.iter().map(|&arg| Link { upper: arg, lower: term, distance: 0 }).collect(),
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

    fn link(&mut self, Link { upper, lower, distance }: Link) {
        let (a, above_a) = self.find(upper);
        let (b, above_b) = self.find(lower);
        let gap = distance + above_b - above_a;
        if a != b {
            self.0.insert(a.max(b), if a > b { (b, gap) } else { (a, -gap) });
        }
    }
}
