//! An accumulator that the target keeps in parts: the lanes of vectors, which it combines after the loop.

use super::blocks::Body;
use crate::semantics::{max, min};
use crate::term::{Graph, Kind, Signedness, Term};
use gepard_ir::{ApInt, BlockId, InstId, Intrinsic, Op, Value};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_OPERANDS: usize = 1024;
/// How far the combination may be from the loop.
const MAX_DISTANCE: usize = 16;

/// Each is associative and commutative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Mul,
    And,
    Or,
    Xor,
    Min(Signedness),
    Max(Signedness),
}

impl Operator {
    fn of(reduction: Intrinsic) -> Option<Self> {
        use Signedness::{Signed, Unsigned};
        Some(match reduction {
            Intrinsic::ReduceAdd => Self::Add,
            Intrinsic::ReduceMul => Self::Mul,
            Intrinsic::ReduceAnd => Self::And,
            Intrinsic::ReduceOr => Self::Or,
            Intrinsic::ReduceXor => Self::Xor,
            Intrinsic::ReduceSMin => Self::Min(Signed),
            Intrinsic::ReduceSMax => Self::Max(Signed),
            Intrinsic::ReduceUMin => Self::Min(Unsigned),
            Intrinsic::ReduceUMax => Self::Max(Unsigned),
            _ => return None,
        })
    }

    fn identity(self, width: u32) -> ApInt {
        match self {
            Self::Add | Self::Or | Self::Xor | Self::Max(Signedness::Unsigned) => ApInt::zero(width),
            Self::Mul => ApInt::new(width, 1),
            Self::And | Self::Min(Signedness::Unsigned) => ApInt::ones(width),
            Self::Min(Signedness::Signed) => ApInt::signed_max(width),
            Self::Max(Signedness::Signed) => ApInt::signed_min(width),
        }
    }

    pub fn combine(self, g: &Graph, width: u32, operands: impl IntoIterator<Item = Term>) -> Term {
        let apply = |a: Term, b: Term| match self {
            Self::Add => g.add(a, b),
            Self::Mul => g.mul(a, b),
            Self::And => g.and(a, b),
            Self::Or => g.or(a, b),
            Self::Xor => g.xor(a, b),
            Self::Min(signedness) => min(signedness)(g, [a, b]),
            Self::Max(signedness) => max(signedness)(g, [a, b]),
        };
        operands.into_iter().reduce(apply).unwrap_or_else(|| g.constant(self.identity(width)))
    }

    /// The terms that this one is plainly the combination of.
    fn split(self, g: &Graph, term: Term) -> Option<Vec<Term>> {
        let args = |term: Term, kind: Kind| Some(g.args_if(term, &kind)?.to_vec());
        match self {
            Self::Add => args(term, Kind::Add),
            Self::Mul => args(term, Kind::Mul),
            Self::And => args(term, Kind::And),
            Self::Xor => args(term, Kind::Xor),
            Self::Or => Some(args(args(term, Kind::Not)?[0], Kind::And)?.into_iter().map(|it| g.not(it)).collect()),
            Self::Min(_) | Self::Max(_) => {
                let arms = args(term, Kind::Ite)?.split_off(1);
                (self.combine(g, g.width(term), arms.clone()) == term).then_some(arms)
            }
        }
    }

    /// Whether the two differ only in the order in which their operands are combined.
    pub fn equates(self, g: &Graph, both: [Term; 2]) -> bool {
        let mut flattener = Flattener { g, operator: self, known: FxHashMap::default() };
        let [a, b] = both.map(|term| {
            let operands = flattener.operands(term);
            flattener.spelled(g.width(term), operands.to_vec())
        });
        a == b
    }
}

struct Flattener<'f> {
    g: &'f Graph,
    operator: Operator,
    known: FxHashMap<Term, Rc<[Term]>>,
}

impl Flattener<'_> {
    /// Sorted.
    fn operands(&mut self, term: Term) -> Rc<[Term]> {
        if let Some(known) = self.known.get(&term) {
            return known.clone();
        }
        let mut found = match self.operator.split(self.g, term).filter(|_| self.known.len() < 4 * MAX_OPERANDS) {
            Some(parts) => parts.into_iter().flat_map(|part| self.operands(part).to_vec()).collect(),
            None => self.lifted(term).unwrap_or_else(|| vec![term]),
        };
        if found.len() > MAX_OPERANDS {
            found = vec![term];
        }
        found.sort_unstable();
        self.known.entry(term).or_insert(found.into()).clone()
    }

    /// What both arms of a selection have, and a selection of the rest.
    fn lifted(&mut self, term: Term) -> Option<Vec<Term>> {
        let (g, args) = (self.g, self.g.args_if(term, &Kind::Ite).filter(|_| self.known.len() < 4 * MAX_OPERANDS)?);
        let mut otherwise = self.operands(args[2]).to_vec();
        let is_shared = |it: &Term| otherwise.binary_search(it).map(|at| otherwise.remove(at)).is_ok();
        let (mut shared, then): (Vec<Term>, Vec<Term>) = self.operands(args[1]).iter().copied().partition(is_shared);
        if shared.is_empty() {
            return None;
        }
        let [then, otherwise] = [then, otherwise].map(|rest| self.spelled(g.width(term), rest));
        shared.push(g.ite(args[0], then, otherwise));
        Some(shared)
    }

    /// One term for all lists that combine to the same.
    fn spelled(&self, width: u32, mut operands: Vec<Term>) -> Term {
        let (g, operator) = (self.g, self.operator);
        if operator == Operator::Add {
            let (mut constant, mut multiples) = (ApInt::zero(width), BTreeMap::<Term, ApInt>::new());
            for linear in operands.into_iter().map(|it| g.linear(it)) {
                constant = constant.add(&linear.constant);
                for summand in linear.terms {
                    let coefficient = multiples.entry(summand.term).or_insert_with(|| ApInt::zero(width));
                    *coefficient = coefficient.add(&summand.coefficient);
                }
            }
            let scaled = multiples.into_iter().map(|(term, coefficient)| g.mul(term, g.constant(coefficient)));
            return operator.combine(g, width, scaled.chain([g.constant(constant)]));
        }
        if !matches!(operator, Operator::Mul | Operator::Xor) {
            operands.dedup();
        }
        let (constants, others): (Vec<Term>, Vec<Term>) = operands.into_iter().partition(|&it| g.is_const(it));
        let constant =
            Some(operator.combine(g, width, constants)).filter(|&it| g.value(it) != Some(operator.identity(width)));
        operator.combine(g, width, others.into_iter().chain(constant))
    }
}

impl Body<'_> {
    /// The call that combines the lanes of a phi's last value, perhaps with those of other phis.
    pub fn reduction(&self, head: BlockId, phi: InstId) -> Option<(InstId, Operator)> {
        let Value::Inst(latest) = self.incoming(head, phi, true)? else { return None };
        let mut reached = vec![latest];
        for next in 0..MAX_DISTANCE {
            let id = *reached.get(next)?;
            let inst = &self.function.insts[id];
            if let Some(operator) = self.module.intrinsic(inst).and_then(Operator::of) {
                return Some((id, operator));
            }
            if next == 0 || matches!(inst.op, Op::Phi { .. } | Op::Binary(..) | Op::Call(_)) {
                reached.extend(self.plan.users(id).iter().filter(|&&user| !self.is_in_loop(head, Value::Inst(user))));
            }
        }
        None
    }
}
