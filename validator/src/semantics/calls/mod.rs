//! Calls to code that is not followed, and the other events. All that a callee does is an input, chosen by the call's
//! token.

mod invocation;
mod loans;
mod matching;
mod opaque;
mod reach;
mod record;
mod unknown;
pub mod volatile;

pub use invocation::{Invocation, Requested, SizeArguments};
pub use loans::Loans;
pub use opaque::Opaque;
pub use record::{Answers, Argument, CallRecord, Callee};
pub use unknown::{Cause, UnknownCall};

use super::context::{Context, Exec, Stop};
use super::memory::{Memory, TOKEN_BITS};
use crate::Approximation;
use crate::Side;
use crate::contract::Contract;
use crate::term::{FALSE, Graph, Input, Key, Term};
use crate::value::{Leaf, Scalar};

/// The tokens of calls that are no events start here.
pub const FIRST_PURE_TOKEN: u64 = 1 << (TOKEN_BITS - 1);
/// What a landing pad receives.
pub const EXCEPTION: [Leaf; 2] = [Leaf::Pointer, Leaf::Int(32)];

/// An exception that is on its way where `guard` holds.
pub struct Thrown {
    pub guard: Term,
    pub object: Scalar,
    /// What a landing pad made of it, if one resumed it.
    pub selector: Option<Scalar>,
}

pub struct Calls<'w> {
    pub records: Vec<CallRecord>,
    pub event_count: Term,
    /// Changes with each event that writes inaccessible memory.
    pub hidden_state: Term,
    /// Where a volatile access has run.
    is_after_volatile: Term,
    /// Whether the current call can unwind without UB.
    pub may_unwind: bool,
    /// Where the current instruction unwinds.
    pub thrown: Vec<Thrown>,
    pub loans: Loans,
    /// What the environment has answered in another run, and so must answer alike in this one.
    answers: Option<Answers<'w>>,
}

impl<'w> Calls<'w> {
    /// The first event has the token `first_token`.
    pub fn new(g: &Graph, first_token: u64, answers: Option<Answers<'w>>) -> Self {
        let event_count = g.int(TOKEN_BITS, first_token);
        Self {
            records: Vec::new(),
            event_count,
            hidden_state: event_count,
            is_after_volatile: FALSE,
            may_unwind: true,
            thrown: Vec::new(),
            loans: Loans::default(),
            answers,
        }
    }

    /// The current instruction unwinds where `throws` holds.
    pub fn throw(&mut self, cx: &mut Context, throws: Term, object: Scalar) {
        let guard = cx.here(throws);
        self.thrown.extend((guard != FALSE).then_some(Thrown { guard, object, selector: None }));
        cx.narrow(cx.g.not(throws));
    }

    /// Something that is no event writes inaccessible memory where `happens` holds.
    pub fn change_hidden_state(&mut self, cx: &Context, happens: Term) {
        let next = cx.g.add(self.hidden_state, cx.g.int(TOKEN_BITS, FIRST_PURE_TOKEN >> 8 | 1));
        self.hidden_state = cx.g.ite(cx.here(happens), next, self.hidden_state);
    }

    /// That of the call that was just made.
    pub fn last_token(&self) -> Term {
        self.records.last().expect("a call was made").token
    }
}

/// Any size that an allocating callee may choose.
pub fn any_size(cx: &Context, token: Term) -> Term {
    let pair = cx.world.pair;
    cx.g.zext(cx.world.input(Input::CallAllocates, pair.spaces.get(0).index_bits - 2, &[token]), pair.pointer_bits)
}

/// `allocsize` gives only the least size, and LLVM takes that for the size.
pub fn at_least(cx: &mut Context, least: Term, token: Term) -> Term {
    let (g, size) = (cx.g, any_size(cx, token));
    let is_larger = g.and(cx.world.input(Input::CallBreaks(Key::of("size")), 1, &[token]), g.ult(least, size));
    cx.doubt(is_larger, Approximation::LargerResult);
    g.ite(is_larger, size, least)
}

/// The function's promises do not cover its own allocations, which in a segment look like the caller's objects.
pub fn check_segment_allocation(cx: &Context) -> Exec<()> {
    let root = cx.world.pair.function(Side::Source).map(|root| Contract::new(None, Some(root), 0));
    if root.is_none_or(|root| root.restricts_memory() || root.no_free) { Err(Stop::BeyondInduction) } else { Ok(()) }
}

/// The object that an allocation gives in a segment is none that the segment has accessed.
pub fn assume_new(cx: &mut Context, memory: &Memory, block: Term) {
    // A segment has no other way to give it the address of one that was freed.
    if cx.side == Side::Target || memory.has_freed_in_segment() {
        return;
    }
    let (g, exists) = (cx.g, cx.g.not(memory.is_block(block, crate::world::block::NONE)));
    for span in memory.footprint.iter().map(|it| it.span).filter(|it| g.is_const(it.size)) {
        cx.ub(
            g.all([exists, span.applies, memory.same_block(span.at.block, block)]),
            "an allocation gives an old object",
        );
    }
}
