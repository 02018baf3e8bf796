//! The state at a cut point, from the ways that lead to it.

use crate::term::{Graph, Input, Term};
use crate::value::{Value, select};
use crate::world::World;
use rustc_hash::FxHashSet;

/// How many branch conditions of each way are kept that the other ways lack.
const MAX_OWN_CONDITIONS: usize = 12;

/// All that is known of the runs that come one way to a cut point. Its terms are about the latest run of the segments
/// before it, so it stays true until the cut point is reached again.
#[derive(Clone, Default)]
pub struct Edge {
    /// The later are the nearer.
    pub facts: Vec<Term>,
    /// Those of the facts that are branch conditions or invariants, and not only the absence of UB.
    pub conditions: Vec<Term>,
    /// The cut point whose memory is still there; `None` for the function's initial memory.
    pub memory: Option<u32>,
    /// Whether the function may have put undef in memory other than its slots. Only a proof that follows undef sets it.
    pub has_leaked_undef: bool,
    pub phis: [Vec<Value>; 2],
    /// Those that [`Station::live`](crate::semantics::Station::live) lists.
    pub live: [Vec<Value>; 2],
}

fn choose<'v>(
    g: &Graph,
    taken: &[Term],
    values: impl DoubleEndedIterator<Item = &'v Value> + ExactSizeIterator,
) -> Value {
    let mut ways = values.zip(taken).rev();
    let last = ways.next().expect("there is a way").0.clone();
    ways.fold(last, |rest, (value, &taken)| select(g, taken, value, &rest))
}

/// One edge that stands for all. Which was taken is an input, so the values stay exact.
pub fn join(world: &World, number: u32, mut edges: Vec<Edge>) -> Edge {
    let g = &world.g;
    if edges.len() == 1 {
        return edges.remove(0);
    }
    let (last, which) =
        (edges.len() as u64 - 1, world.input(Input::Edge(number), edges.len().next_power_of_two().ilog2(), &[]));
    let taken: Vec<Term> = (0..=last)
        .map(|it| if it < last { g.eq_int(which, it) } else { g.ule(g.int(g.width(which), it), which) })
        .collect();
    let sets: Vec<FxHashSet<Term>> = edges.iter().map(|edge| edge.facts.iter().copied().collect()).collect();
    let is_common = |fact: &Term| sets.iter().all(|set| set.contains(fact));
    let mut joined = Edge {
        facts: edges[0].facts.iter().copied().filter(is_common).collect(),
        conditions: edges[0].conditions.iter().copied().filter(is_common).collect(),
        memory: if edges.iter().all(|edge| edge.memory == edges[0].memory) { edges[0].memory } else { Some(number) },
        has_leaked_undef: edges.iter().any(|edge| edge.has_leaked_undef),
        ..Edge::default()
    };
    for (edge, &taken) in edges.iter().zip(&taken) {
        let own = edge.conditions.iter().rev().filter(|it| !is_common(it)).take(MAX_OWN_CONDITIONS);
        let implied: Vec<Term> = own.map(|&condition| g.implies(taken, condition)).collect();
        joined.facts.extend(implied.iter().rev());
        joined.conditions.extend(implied.iter().rev());
    }
    for side in 0..2 {
        let phi = |index: usize| choose(g, &taken, edges.iter().map(|edge| &edge.phis[side][index]));
        joined.phis[side] = (0..edges[0].phis[side].len()).map(phi).collect();
        let live = |index: usize| choose(g, &taken, edges.iter().map(|edge| &edge.live[side][index]));
        joined.live[side] = (0..edges[0].live[side].len()).map(live).collect();
    }
    joined
}
