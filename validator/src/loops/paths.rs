//! Running a segment once for each path through it. Where a pass moved code between blocks, the two sides then have no
//! guards that they spell differently, and what they load and call is again one term.

use super::alignment::Cut;
use super::blocks::Body;
use super::counters::number;
use super::local::{Prover, QUICK};
use crate::Side;
use crate::semantics::{Observation, Role};
use crate::term::{FALSE, Facts, Graph, Mentions, TRUE, Term};
use crate::value::{Scalar, Value};
use gepard_ir::{ApInt, BlockId, Op};
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::{Discriminant, discriminant};

/// A segment with more is taken whole.
const MAX_PATHS: u64 = 64;
/// Either side may branch where the other does not, so there can be more paths than one has.
const MAX_FORKS: u64 = 2 * MAX_PATHS;

/// The paths that are still to be run, each as the conditions that select it. With those that were run, they cover all inputs.
#[derive(Default)]
pub struct Paths {
    pending: Vec<Vec<Term>>,
    forks_left: u64,
    is_split: bool,
    /// Those of the current one.
    pub conditions: Vec<Term>,
    facts: Facts,
    /// How many of them the current run knew from its start.
    known: usize,
    /// The conditions on which only the source has branched. The pass may have known how they come out.
    of_source: FxHashSet<Term>,
}

impl Body<'_> {
    /// Through blocks that are each after their predecessors.
    fn count_paths(&self, blocks: &[BlockId]) -> u64 {
        let mut counts = FxHashMap::<BlockId, u64>::default();
        for &block in blocks.iter().rev() {
            let successors = self.function.successors(block);
            let count = successors.iter().map(|it| counts.get(it).copied().unwrap_or(1)).fold(0, u64::saturating_add);
            counts.insert(block, count.max(1));
        }
        counts[&blocks[0]]
    }
}

/// The kinds of the accesses, calls and branches of these blocks.
pub fn steps(body: &Body, blocks: &[BlockId]) -> Vec<Discriminant<Op>> {
    let function = body.function;
    let ops = blocks.iter().flat_map(|&it| &function.blocks[it].insts).map(|&id| &function.insts[id].op);
    let is_step = |op: &&Op| {
        matches!(op, Op::Load(_) | Op::Store(_) | Op::Call(_)) || (op.is_terminator() && !matches!(op, Op::Br(_)))
    };
    ops.filter(is_step).map(discriminant).collect()
}

/// The target's blocks of the cut points whose segments differ, and have few paths.
pub fn worth_splitting(bodies: &[Body; 2], cuts: &[Cut]) -> FxHashSet<BlockId> {
    let stops = [0, 1].map(|side| cuts.iter().map(|cut| cut.blocks[side]).collect::<FxHashSet<_>>());
    let is_worth = |cut: &&Cut| {
        let blocks = [0, 1].map(|side| bodies[side].segment(cut.blocks[side], |it| stops[side].contains(&it)));
        let [old, new] =
            [0, 1].map(|side| (bodies[side].count_paths(&blocks[side]), steps(&bodies[side], &blocks[side])));
        old != new && old.0.max(new.0) <= MAX_PATHS
    };
    cuts.iter().filter(is_worth).map(|cut| cut.blocks[1]).collect()
}

impl Paths {
    pub fn new(is_split: bool) -> Self {
        Self { pending: vec![Vec::new()], forks_left: MAX_FORKS, is_split, ..Self::default() }
    }

    /// False if all have been run.
    pub fn advance(&mut self, g: &Graph) -> bool {
        let Some(conditions) = self.pending.pop() else { return false };
        (self.facts, self.known) = (Facts::new(g, g.all(conditions.clone())), conditions.len());
        self.conditions = conditions;
        true
    }

    /// What the pass may have known, if this path is one that it left out.
    pub fn foregone(&self, g: &Graph) -> Term {
        let is_own = |it: &Term| self.of_source.contains(it) || self.of_source.contains(&g.not(*it));
        g.not(g.all(self.conditions.iter().copied().filter(is_own)))
    }

    /// Whether the current run is void. It is then repeated, so that both sides know the same throughout.
    pub fn starts_again(&mut self, side: Side) -> bool {
        self.of_source.extend(self.conditions[self.known..].iter().filter(|_| side == Side::Source));
        let has_forked = self.conditions.len() > self.known;
        self.pending.extend(has_forked.then(|| self.conditions.clone()));
        has_forked
    }

    /// `known` holds wherever the answer matters.
    fn decide(&mut self, g: &Graph, prover: &mut Prover, known: &[Term], condition: Term) -> Option<bool> {
        match self.facts.reduce(g, condition) {
            TRUE => return Some(true),
            FALSE => return Some(false),
            _ if g.mentions(condition, Mentions::all()) => return None,
            _ => {}
        }
        let facts = [known, &self.conditions].concat();
        if let Some(sure) =
            [true, false].into_iter().find(|&it| prover.proves(g.eq(condition, g.bool(it)), &facts, QUICK))
        {
            return Some(sure);
        }
        self.forks_left = self.forks_left.checked_sub(1)?;
        self.pending.push([&self.conditions[..], &[g.not(condition)]].concat());
        self.conditions.push(condition);
        self.facts = Facts::new(g, g.all(self.conditions.clone()));
        Some(true)
    }

    /// Makes the operand of a branch a constant that goes the way of this path, and resolves the selections in other values.
    pub fn steer(
        &mut self,
        prover: &mut Prover,
        body: &Body,
        Observation { inst, role, .. }: Observation,
        value: &mut Value,
        known: impl FnOnce() -> Vec<Term>,
    ) {
        let (g, inst) = (prover.g(), &body.function.insts[inst]);
        if !self.is_split {
            return;
        }
        for term in value.iter_mut().flat_map(Scalar::terms_mut).filter(|it| !g.mentions(**it, Mentions::all())) {
            *term = self.facts.select(g, *term);
        }
        if role != Role::Condition || g.is_const(value[0].bits) {
            return;
        }
        let (bits, width, mut known) = (value[0].bits, g.width(value[0].bits), known());
        known.push(g.not(value[0].poison));
        let constant = |it: i64| g.constant(ApInt::from_i128(width, it.into()));
        let cases: Option<Vec<Term>> = match inst.op {
            Op::Switch { .. } => inst.operands[1..].iter().map(|&it| number(body.module, it).map(constant)).collect(),
            _ => Some(vec![TRUE]),
        };
        let Some(cases) = cases else { return };
        for &case in &cases {
            match self.decide(g, prover, &known, g.eq(bits, case)) {
                Some(true) => return value[0].bits = case,
                Some(false) => {}
                None => return,
            }
        }
        value[0].bits = (0..=cases.len() as i64).map(constant).find(|it| !cases.contains(it)).unwrap_or(bits);
    }
}
