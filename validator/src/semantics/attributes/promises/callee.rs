//! An unknown callee may use any power that its own contract leaves it, and so break the promises of its callers.

use super::{Ban, Marked, Promises};
use crate::contract::{Contract, Powers};
use crate::semantics::attributes::conduct::{Conduct, Held};
use crate::semantics::context::Context;
use crate::semantics::memory::{Lender, Memory};
use crate::term::{FALSE, Input, Key, TRUE, Term};
use crate::value::origin;
use crate::{Approximation, Side};
use gepard_ir::{Captured, ModRef};

/// The copies that a callee finds share one slot, since a pass may change which parameters there are.
const FOUND_SLOT: u32 = 1 << 16;

impl Promises<'_> {
    /// The copies of the parameters that a callee can find, given that it may read these blocks through its arguments.
    pub fn found_by(&self, cx: &mut Context, memory: &Memory, callee: &Contract, lent: &[Term]) -> Vec<Held> {
        let (g, reads) = (cx.g, callee.powers());
        let is_open = |holder: Term| {
            let elsewhere = if reads.contains(Powers::READ) { memory.has_escaped(holder) } else { FALSE };
            g.any(lent.iter().map(|&block| memory.same_block(block, holder)).chain([elsewhere]))
        };
        for param in self.params().filter(|param| param.contract.no_alias) {
            // The target may store a real copy in its place, and so give the callee one more way to break the promise.
            if cx.side == Side::Source {
                cx.doubt(memory.holds_poisoned_copy(cx.facts(), param.mark, is_open), Approximation::RefinedPointer);
            }
        }
        let found = |param: &Marked| {
            let in_memory = memory.holds_copy(cx.facts(), param.mark, is_open);
            let recalls = g.bool(reads.intersects(Powers::READS) || !lent.is_empty());
            let is_held = cx.facts().reduce(g, g.or(in_memory, g.and(recalls, param.kept)));
            let is_read_only = g.not(cx.facts().reduce(g, g.or(in_memory, param.kept_to_write)));
            (is_held != FALSE).then(|| Held {
                slot: FOUND_SLOT,
                argument: None,
                pointer: memory.marked_where(
                    is_read_only,
                    memory.resolve(cx.facts(), param.pointer),
                    origin::READ_ONLY,
                ),
                is_held,
                powers: (reads & Powers::OBJECTS) | Powers::CAPTURE | Powers::RETURN,
            })
        };
        // Part of a pointer gives no access, but it tells of the address.
        let glimpsed = |param: &Marked| {
            let is_held = cx.facts().reduce(g, memory.holds_fragment(cx.facts(), param.mark, is_open));
            let pointer = memory.resolve(cx.facts(), param.pointer);
            (is_held != FALSE).then_some(Held {
                slot: FOUND_SLOT,
                argument: None,
                pointer,
                is_held,
                powers: Powers::SEE,
            })
        };
        let hidden = self.params().filter(|param| !param.contract.captures.contains(Captured::ADDRESS));
        self.params().filter_map(found).chain(hidden.filter_map(glimpsed)).collect()
    }

    /// The parameters on which a pointer may be based that the callee hands over by one of these powers.
    pub fn lenders(&self, cx: &Context, memory: &Memory, conduct: &Conduct, powers: Powers) -> Vec<Lender> {
        let lender = |param: &Marked| {
            let is_known = cx.g.any(powers.iter().map(|power| param.may_be_used(memory, conduct, power)));
            let block = memory.resolve(cx.facts(), param.pointer).block;
            (is_known != FALSE).then_some(Lender { is_known, block, origin: param.pointer.origin })
        };
        self.params().filter_map(lender).collect()
    }

    pub fn check_callee(&mut self, cx: &mut Context, memory: &Memory, conduct: &Conduct) {
        let (g, what) = (cx.g, "the callee does what an attribute of its caller rules out");
        let lacking: Powers =
            self.running.iter().map(|promise| Powers::AS_A_WHOLE - promise.contract.powers()).collect();
        cx.ub(conduct.does_any(memory, lacking - Powers::RECURSE - Powers::CALL_BACK - Powers::STALL), what);
        if lacking.contains(Powers::RECURSE) {
            let returns_here = g.all([Powers::RECURSE, Powers::CALL_BACK].map(|power| conduct.does_any(memory, power)));
            cx.ub(returns_here, "a callee calls a norecurse function again");
        }
        for held in &conduct.held {
            let does = |banned: Term, power: Powers| match banned {
                FALSE => FALSE,
                _ => g.and(banned, conduct.does_with(memory, held, power)),
            };
            let mut breaches = vec![does(self.bans_freeing(memory, held.pointer), Powers::FREE)];
            for (access, power) in [(ModRef::READ, Powers::READ), (ModRef::WRITE, Powers::WRITE)] {
                let Ban { forbidden, write_only } = self.ban(memory, held.pointer, access);
                breaches.push(does(g.or(forbidden, write_only), power));
            }
            cx.ub(g.any(breaches), what);
        }
        self.check_captures(cx, memory, conduct);
        self.params_mut().for_each(|param| param.note_callee(cx, memory, conduct));
    }

    /// That also holds of what another thread finds.
    pub fn check_captures(&self, cx: &mut Context, memory: &Memory, conduct: &Conduct) {
        let g = cx.g;
        for (held, param) in conduct.held.iter().flat_map(|held| self.params().map(move |param| (held, param))) {
            let lacking = Powers::CAPTURE - Powers::of_captures(param.contract.captures, Powers::SEE_NULL);
            let mut based = memory.carries(held.pointer, param.mark);
            if based != FALSE && lacking.intersects(held.powers) {
                if held.argument.is_none() && held.powers != Powers::SEE {
                    // A copy that an earlier callee kept was judged then.
                    based = g.and(based, g.or(param.is_numbered, memory.holds_copy(cx.facts(), param.mark, |_| TRUE)));
                }
                let keeps = g.and(conduct.does_with(memory, held, lacking), conduct.leaves_trace(memory));
                let hangs = g.and(conduct.does_with(memory, held, lacking & Powers::SEE), conduct.stops(memory));
                cx.ub(g.and(based, g.or(keeps, hangs)), "other code captures what an attribute says is not captured");
            }
        }
    }

    /// Where the callee's result shows what only the target promises not to capture.
    pub fn is_revealed_by(&self, cx: &mut Context, memory: &Memory, conduct: &Conduct) -> Term {
        let (g, mut revealed) = (cx.g, FALSE);
        for held in conduct.held.iter().filter(|_| conduct.is_result_used) {
            for power in (held.powers & if conduct.returns_address { Powers::CAPTURE } else { Powers::SEE }).iter() {
                let is_secret = self.note_inspection(cx, memory, held.pointer, power);
                if is_secret != FALSE {
                    revealed = g.or(revealed, g.and(is_secret, conduct.does_with(memory, held, power)));
                }
            }
        }
        revealed
    }
}

impl Marked {
    /// Whether the callee may use the power through a pointer that is based on the parameter.
    fn may_be_used(&self, memory: &Memory, conduct: &Conduct, power: Powers) -> Term {
        let through = |held: &Held| match memory.carries(held.pointer, self.mark) {
            FALSE => FALSE,
            based => memory.g().and(based, conduct.may_with(memory, held, power)),
        };
        memory.g().any(conduct.held.iter().map(through))
    }

    fn note_callee(&mut self, cx: &mut Context, memory: &Memory, conduct: &Conduct) {
        let g = cx.g;
        if conduct.contract.writes() {
            let [to_read, to_write] =
                [Powers::KEEP_TO_READ, Powers::KEEP_TO_WRITE].map(|it| cx.here(self.may_be_used(memory, conduct, it)));
            self.kept = g.or(self.kept, to_read);
            self.kept_to_write = g.or(self.kept_to_write, to_write);
        }
        let writes = self.may_be_used(memory, conduct, Powers::WRITE);
        if self.contract.dead_on_unwind > 0 && writes != FALSE {
            // It may as well have written the object in another way.
            let writing = conduct.held.iter().filter(|held| held.powers.contains(Powers::WRITE));
            let others = writing.map(|held| g.and(held.is_held, g.not(memory.carries(held.pointer, self.mark))));
            let has_other_ways = g.any(others.chain([g.bool(conduct.contract.powers().contains(Powers::WRITE))]));
            let through = cx.world.input(Input::CallDerives(Key::of("dead")), 1, &[conduct.token]);
            let guard = cx.here(g.and(writes, g.implies(has_other_ways, through)));
            self.written_by.push((guard, conduct.token));
        }
        if !self.awaited.is_empty() {
            self.note_initializing_callee(cx, memory, conduct, writes);
        }
        let is_unsure = g.and(self.is_numbered, g.not(self.kept));
        if !memory.is_segment && is_unsure != FALSE && !conduct.contract.effects.other.is_empty() {
            cx.unmodelled(self.promise_key(), Approximation::UnsureProvenance);
        }
    }

    /// Only a callee that promises so is sure to write the bytes of `initializes`, and not to read them first.
    fn note_initializing_callee(&mut self, cx: &mut Context, memory: &Memory, conduct: &Conduct, writes: Term) {
        let (g, mut reads_first) = (cx.g, FALSE);
        let unwinds = conduct.unwinds(memory);
        for index in 0..self.awaited.len() {
            let at = memory.shifted(memory.resolve(cx.facts(), self.pointer).into(), self.awaited[index].offset as u64);
            let (mut is_promised, mut may_read) = (FALSE, FALSE);
            for held in &conduct.held {
                let based = g.and(held.is_held, memory.carries(held.pointer, self.mark));
                let covers = g.any(held.initialized(memory, conduct.contract).map(|span| memory.spans(span, at)));
                is_promised = g.or(is_promised, g.and(based, covers));
                may_read = g.or(may_read, g.all([based, g.not(covers), g.bool(held.powers.contains(Powers::READ))]));
            }
            let happens_to = g.and(writes, memory.callee_does(Input::CallWrites, conduct.token, at));
            let reads = g.and(may_read, memory.callee_does(Input::CallReads, conduct.token, at));
            let byte = &mut self.awaited[index];
            reads_first = g.or(reads_first, g.and(reads, g.not(byte.is_written)));
            byte.is_written = g.or(byte.is_written, cx.here(g.or(g.and(is_promised, g.not(unwinds)), happens_to)));
        }
        let breaks = cx.world.input(Input::CallBreaks(Key::of("initializes")), 1, &[conduct.token]);
        cx.ub(g.and(reads_first, breaks), "the callee reads what its caller has yet to initialize");
    }
}
