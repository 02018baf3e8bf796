//! What is remembered of a call that is not followed, and when one can stand for another.

use super::FIRST_PURE_TOKEN;
use crate::contract::Contract;
use crate::semantics::attributes::abi::CallAbi;
use crate::semantics::attributes::conduct::Held;
use crate::semantics::compare::{Checked, Comparison, MemoryQuery};
use crate::semantics::memory::{Memory, TOKEN_BITS, View};
use crate::term::{FALSE, Key, Part, Site, Term};
use crate::value::{Leaf, Scalar, Value};
use crate::world::Pair;
use gepard_ir::{ApInt, GlobalId};
use smallvec::SmallVec;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    Pointer(Scalar),
    /// Inline assembly, a volatile access or an intrinsic.
    Special(Key),
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub value: Value,
    pub leaves: Vec<Leaf>,
    /// The value is the bytes that `byval` copies.
    pub by_value: bool,
}

/// A call to code that is not followed. One with side effects is an event: events are ordered, and what the callee
/// does depends only on its place in that order. Any other call is a function of its arguments and of the memory
/// that it reads, so it may be repeated, moved or dropped.
#[derive(Clone, Debug)]
pub struct CallRecord {
    pub site: Site,
    pub name: String,
    pub guard: Term,
    /// The run has reached UB by the time the callee starts.
    pub ub_before: Term,
    pub is_event: bool,
    /// How many events came before it.
    pub index: Term,
    /// What all the callee's doings are functions of.
    pub token: Term,
    pub callee: Callee,
    pub abi: CallAbi,
    pub args: Vec<Argument>,
    pub result: Vec<Leaf>,
    pub passed: Vec<Held>,
    pub view: View,
    /// Stands for what inaccessible memory holds.
    pub hidden_state: Term,
    /// If it is convergent and in the function under test: whether a run can return without making it.
    pub is_avoidable: Option<bool>,
    /// Its type or convention is not that of the declaration which it names.
    pub is_mistyped: bool,
    /// It is `musttail`, and in the function under test.
    pub is_must_tail: bool,
    /// The positions of the arguments that are slots which nothing else reads.
    pub own_slots: Vec<usize>,
    pub contract: Contract,
    /// Whether the attributes of a caller may promise more of the call than its own do.
    pub is_bound: bool,
    /// The functions that were running.
    pub callers: SmallVec<[GlobalId; 2]>,
    /// How many allocations came before it.
    pub allocations: usize,
}

/// The calls without side effects of one run, and the memory that gives their views a meaning.
#[derive(Clone)]
pub struct Answers<'w> {
    pub(super) calls: Vec<CallRecord>,
    pub(super) memory: Rc<Memory<'w>>,
}

impl<'w> Answers<'w> {
    pub fn new(calls: &[CallRecord], memory: Rc<Memory<'w>>) -> Self {
        Self { calls: calls.iter().filter(|call| !call.is_event).cloned().collect(), memory }
    }
}

/// The conditions under which one call can stand for another.
pub struct CallMatch {
    pub callee: Term,
    pub args: Vec<Term>,
    pub memory: Term,
    pub places: Vec<Checked>,
}

impl CallRecord {
    /// `None` if the callees, or the ways to call them, are plainly different.
    pub fn compare(
        &self,
        after: &CallRecord,
        comparison: &Comparison,
        probe: &dyn Fn(Site, Part, u32) -> Term,
    ) -> Option<CallMatch> {
        let g = comparison.before.g();
        let site = self.site_against(after);
        let named = |pointer: Scalar| g.is_const(pointer.block) && comparison.before.outer(pointer.block) != FALSE;
        let callee = match (self.callee, after.callee) {
            (Callee::Pointer(a), Callee::Pointer(b)) if named(a) && named(b) => comparison.before.same_address(a, b),
            (Callee::Pointer(a), Callee::Pointer(b)) => g.eq(comparison.before.address(a), comparison.after.address(b)),
            (a, b) => g.bool(a == b),
        };
        let guard = g.and(self.guard, after.guard);
        if callee == FALSE
            || guard == FALSE
            || self.args.len() != after.args.len()
            || self.result != after.result
            || self.loses_threads_in(after)
            || self.abi.conflicts_with(&after.abi)
            || self.abi.signature != after.abi.signature
            || (self.is_must_tail && !after.is_must_tail)
        {
            return None;
        }
        let argument = |(position, (a, b)): (usize, (&Argument, &Argument))| match (a.by_value, b.by_value) {
            (true, true) => comparison.bytes(&a.value, &b.value, site.then(position as u64)),
            (false, false) if a.leaves == b.leaves => comparison.values(&a.value, &b.value, site.then(position as u64)),
            _ => FALSE,
        };
        let args: Vec<Term> = self.args.iter().zip(&after.args).enumerate().map(argument).collect();
        if args.contains(&FALSE) {
            return Some(CallMatch { callee, args, memory: FALSE, places: Vec::new() });
        }
        let probe = |part: Part, width: u32| probe(site, part, width);
        let query = MemoryQuery {
            views: [&self.view, &after.view],
            guard,
            site: site.named("memory"),
            events_agree: self.is_event,
            reaches_all: !self.contract.effects.other.is_empty(),
            reader: Some(after.token),
            probe: &probe,
        };
        let (memory, places) = comparison.memory(&query);
        Some(CallMatch { callee, args, memory, places })
    }

    /// Its token if it has no side effects and repeats no other call.
    pub fn own_token(&self, pair: &Pair) -> ApInt {
        ApInt::new(TOKEN_BITS, (FIRST_PURE_TOKEN + pair.call_number(self.site)).into())
    }

    /// Whether the other call is convergent, and fewer threads may make it together.
    pub fn loses_threads_in(&self, after: &CallRecord) -> bool {
        (self.is_avoidable, after.is_avoidable) == (Some(false), Some(true))
    }

    /// Whether this promises all that the other call does. What is disputed is checked as each call is made.
    pub fn vouches_for(&self, after: &CallRecord, pair: &Pair) -> bool {
        self.contract.implies(&after.contract, pair.stakes.disputed)
    }

    /// Where the two calls are compared. Each argument has the site after it, by its position.
    pub fn site_against(&self, after: &CallRecord) -> Site {
        self.site.then(after.site.0)
    }
}
