//! Which earlier call, of this run or of the other side's, a call repeats.

use super::{CallRecord, Callee, Calls};
use crate::contract::Powers;
use crate::semantics::compare::Comparison;
use crate::semantics::context::Context;
use crate::semantics::memory::{Memory, TOKEN_BITS};
use crate::term::{FALSE, Input, Part, Site, TRUE, Term};
use crate::{Approximation, Side};

impl Calls<'_> {
    /// Gives an event its place in the order. One that only writes again what the last one wrote shares that one's.
    pub(super) fn place_event(&mut self, cx: &mut Context, memory: &Memory, event: &mut CallRecord) {
        let (g, one) = (cx.g, cx.g.int(TOKEN_BITS, 1));
        if event.contract.is_idempotent() && !may_be_defined(cx, event) {
            let within =
                Comparison { before: memory, after: memory, is_entrywise: false, by_origin: cx.world.tracks_origins };
            let is_repeated = |last: &&CallRecord| {
                let sides = [(&*event, *last), (*last, &*event)];
                last.contract == event.contract && sides.iter().all(|(a, b)| stands_for(cx, a, b, &within) == TRUE)
            };
            if let Some(last) = self.records.iter().rfind(|it| it.is_event).filter(is_repeated) {
                (event.index, event.token) = (last.index, last.token);
                return;
            }
        }
        if !event.contract.powers().intersects(Powers::READS) {
            let may_repeat = g.any(self.records.iter().filter(|it| it.name == event.name).map(|it| it.guard));
            cx.doubt(may_repeat, Approximation::WriteOnlyCall);
        }
        self.event_count = g.ite(cx.guard(), g.add(event.index, one), self.event_count);
    }

    /// A call without side effects does what an earlier one did, in either run, whose inputs refine its own.
    pub(super) fn pure_token(&self, cx: &Context, memory: &Memory, call: &CallRecord) -> Term {
        let (g, pair) = (cx.g, cx.world.pair);
        let own: Vec<&CallRecord> = self.records.iter().filter(|earlier| !earlier.is_event).collect();
        let within =
            Comparison { before: memory, after: memory, is_entrywise: false, by_origin: cx.world.tracks_origins };
        let mut matches = Vec::new();
        if let Some(answers) = &self.answers {
            // The call in the same place among those of its callee is the likeliest.
            let mut calls: Vec<&CallRecord> = answers.calls.iter().collect();
            let made = own.iter().filter(|it| it.name == call.name).count();
            let next = (0..calls.len()).filter(|&index| calls[index].name == call.name).nth(made);
            calls.rotate_left(next.unwrap_or(0));
            for other in calls.into_iter().filter(|other| call.vouches_for(other, pair)) {
                match stands_for(cx, call, other, &Comparison { after: &answers.memory, ..within }) {
                    // The others may match only where a probe misses their difference.
                    TRUE => return other.token,
                    same => matches.push((same, other.token)),
                }
            }
        }
        // A body that is not followed may choose anew each time, which the target must cope with.
        let is_defined = may_be_defined(cx, call);
        for earlier in own.into_iter().filter(|_| !is_defined || cx.side == Side::Source) {
            let mut same = stands_for(cx, call, earlier, &within);
            if same != FALSE && cx.side == Side::Target {
                // The source may make its inputs more defined. The target must cope with them as they are.
                same = g.all([same, g.bool(earlier.vouches_for(call, pair)), stands_for(cx, earlier, call, &within)]);
            }
            matches.push((same, earlier.token));
            if same == TRUE {
                break;
            }
        }
        let fresh = g.constant(call.own_token(pair));
        matches.into_iter().rev().fold(fresh, |later, (same, token)| g.ite(same, token, later))
    }
}

/// Whether the target's module has a body that the call may run.
fn may_be_defined(cx: &Context, call: &CallRecord) -> bool {
    let pair = cx.world.pair;
    let (usage, is_defined) = (pair.usage[1], |id| pair.modules[1].globals[id].is_defined());
    match (call.name.strip_prefix('@'), call.callee) {
        (Some(name), _) => usage.find(name).is_some_and(is_defined),
        (None, Callee::Pointer(_)) => usage.points_to_bodies,
        (None, Callee::Special(_)) => false,
    }
}

/// Where an earlier call without side effects was made, and can stand for this one.
fn stands_for(cx: &Context, call: &CallRecord, earlier: &CallRecord, comparison: &Comparison) -> Term {
    let g = cx.g;
    cx.world.pay();
    // Other threads may get to it.
    if call.contract.control.contains(Powers::CONVERGE) && call.guard != earlier.guard {
        return FALSE;
    }
    let probe = |site: Site, part: Part, width: u32| cx.world.input(Input::Difference(site, part), width, &[]);
    let Some(found) = call.compare(earlier, comparison, &probe) else { return FALSE };
    let sees = |powers: Powers, same: Term| g.implies(g.bool(call.contract.powers().intersects(powers)), same);
    let same_state = g.and(
        sees(Powers::READ_INACCESSIBLE, g.eq(call.hidden_state, earlier.hidden_state)),
        sees(Powers::READ_TARGET, g.eq(call.index, earlier.index)),
    );
    cx.facts().reduce(g, g.all(found.args.into_iter().chain([found.callee, found.memory, same_state, earlier.guard])))
}
