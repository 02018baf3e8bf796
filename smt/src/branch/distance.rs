//! Splits on how far apart two accesses are.

use crate::ranges::{Knowledge, MAX_BITS, Shifted, Span, Values};
use crate::term::{Graph, Kind, Marks, Role, Term};

/// The most values of a distance that are told apart.
const MAX_DISTANCES: usize = 100;
/// Narrower words are no offsets.
const MIN_OFFSET_BITS: u32 = 16;

/// A condition that holds only for a few values of a distance.
pub struct Nearness {
    distance: Term,
    values: Values,
    /// Whether it holds for all of them.
    is_exact: bool,
}

/// Whether the term is where a pointer points, or the index bits of that.
pub fn is_offset(g: &Graph, term: Term) -> bool {
    let whole = g.args_if(term, &Kind::Extract(0)).map_or(term, |args| args[0]);
    matches!(g.role(whole), Role::Offset | Role::Base)
}

impl Nearness {
    /// Whether it is about two offsets, or a probe's, and not about an address such as null.
    pub fn is_between_pointers(&self, g: &Graph) -> bool {
        let summands = g.linear(self.distance).terms;
        let offsets = || summands.iter().filter(|it| is_offset(g, it.term));
        let is_difference =
            offsets().any(|it| it.coefficient.is_negative()) && offsets().any(|it| !it.coefficient.is_negative());
        let has_probe = summands.iter().any(|it| g.mentions(it.term, Marks::PROBE));
        has_probe || is_difference || matches!(&summands[..], [only] if g.role(only.term) != Role::Base)
    }

    pub fn of(g: &Graph, condition: Term) -> Option<Self> {
        let node = Some(condition).filter(|&it| g.width(it) == 1).map(|it| g.node(it))?;
        let (distance, count, is_exact) = match (&node.kind, &node.args[..]) {
            (_, &[a, _]) if !(MIN_OFFSET_BITS..=MAX_BITS).contains(&g.width(a)) => return None,
            (Kind::Eq, &[a, b]) => (g.sub(a, b), 1, true),
            (Kind::Ult, &[a, b]) => (a, g.value_u64(b).or(1_u64.checked_shl(g.active_bits(b)))?, g.is_const(b)),
            _ => return None,
        };
        if count > MAX_DISTANCES as u64 || !g.summands(distance).any(|it| is_offset(g, it)) {
            return None;
        }
        let shifted = Shifted::new(g, distance);
        let values = shifted.to_base(&Values::span(g.width(distance), Span::new(0, i128::from(count) - 1)));
        Some(Self { distance: shifted.base, values, is_exact })
    }

    /// Conditions that cover all cases: that no condition of the cone on this distance holds, and each run of values over
    /// which none of them changes.
    pub fn cases(&self, g: &Graph, cone: &[Term]) -> Option<Vec<Term>> {
        let kin = cone.iter().filter_map(|&it| Some((it, Self::of(g, it).filter(|it| it.distance == self.distance)?)));
        let kin: Vec<(Term, Self)> = kin.collect();
        let lists = kin.iter().map(|(_, near)| near.values.listed(MAX_DISTANCES)).collect::<Option<Vec<_>>>()?;
        let mut values = lists.concat();
        let possible = Knowledge::new(g).of(self.distance);
        values.retain(|&value| possible.contains(value));
        values.sort_unstable();
        values.dedup();
        let is_alike =
            |&a: &u64, &b: &u64| a + 1 == b && kin.iter().all(|(_, it)| it.values.contains(a) == it.values.contains(b));
        let width = g.width(self.distance);
        let run = |run: &[u64]| {
            let inside = g.ult(g.sub(self.distance, g.int(width, run[0])), g.int(width, run.len() as u64));
            let decided = kin.iter().filter_map(|(condition, it)| match it.values.contains(run[0]) {
                true => it.is_exact.then_some(*condition),
                false => Some(g.not(*condition)),
            });
            g.all(decided.chain([inside]))
        };
        let far = g.not(g.any(kin.iter().map(|&(condition, _)| condition)));
        let near = values.chunk_by(is_alike).map(run);
        (values.len() <= MAX_DISTANCES).then(|| [far].into_iter().chain(near).collect())
    }
}
