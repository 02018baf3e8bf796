//! Sums in terms of the shorter sums beside them.
//!
//! The graph flattens `base + offset` and each step of a chain of offsets into unrelated sums. What is known of an
//! offset, such as that it lies within its object, then says nothing of the next without reasoning about how often
//! each wraps. Spelled as the last plus a step, each wraps at most once or twice.

use crate::term::{Graph, Kind, Term};
use gepard_apint::ApInt;

/// More sums than this are not compared with each other.
const MAX_SUMS: usize = 200;

/// A constant, and the other summands in order.
struct Sum {
    term: Term,
    constant: ApInt,
    summands: Vec<Term>,
}

pub struct Sums(Vec<Sum>);

impl Sums {
    pub fn new(g: &Graph, cone: &[Term]) -> Self {
        let sum = |&term: &Term| {
            let (constants, mut summands): (Vec<Term>, Vec<Term>) =
                g.args_if(term, &Kind::Add)?.into_iter().partition(|&it| g.is_const(it));
            summands.sort_unstable();
            let constant =
                constants.iter().filter_map(|&it| g.value(it)).fold(ApInt::zero(g.width(term)), |all, it| all.add(&it));
            Some(Sum { term, constant, summands })
        };
        let mut sums: Vec<Sum> = cone.iter().filter_map(sum).collect();
        sums.sort_by_key(|sum| (sum.summands.len(), sum.term));
        sums.truncate(MAX_SUMS);
        Self(sums)
    }

    /// Terms that add up to the sum: the longest earlier sum that is part of it, and the rest. `None` if there is none.
    pub fn parts(&self, g: &Graph, term: Term) -> Option<Vec<Term>> {
        let position = self.0.iter().position(|sum| sum.term == term)?;
        let whole = &self.0[position];
        let mut candidates = self.0[..position].iter().rev().filter(|part| part.summands.len() > 1);
        let (part, rest) = candidates.find_map(|part| Some((part, without(&whole.summands, &part.summands)?)))?;
        Some([part.term].into_iter().chain(rest).chain([g.constant(whole.constant.sub(&part.constant))]).collect())
    }
}

/// What is left of one sorted list, if it holds all of the other. A summand may repeat, and each copy counts.
fn without(whole: &[Term], part: &[Term]) -> Option<Vec<Term>> {
    let mut wanted = part.iter().peekable();
    let rest = whole.iter().copied().filter(|term| wanted.next_if_eq(&term).is_none()).collect();
    wanted.peek().is_none().then_some(rest)
}
