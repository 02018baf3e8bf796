//! What an unknown callee can get at, and what it does to that.

use crate::semantics::access::Monitor;
use crate::semantics::attributes::contract::{Contract, Passed};
use crate::semantics::context::Context;
use crate::semantics::memory::{Content, Entry, Exposure, Havoc, Memory, Reach, Storage, Write};
use crate::term::{FALSE, Term};
use crate::world::block;
use crate::{Approximation, Side};
use gepard_ir::{Captured, ModRef};

/// A slot may stand for the original of its copy, or for the slot of an earlier call of the function. A callee that
/// does not capture its address cannot tell the two apart, but in the model it can.
pub fn doubt_replaceable_slots(cx: &mut Context, monitor: &Monitor, contract: &Contract, passed: &[Passed]) {
    if cx.side == Side::Target {
        return;
    }
    let (memory, promises) = (&monitor.memory, &monitor.promises);
    let recurses = promises.running().next_back().is_some_and(|current| promises.nesting(current) > 1);
    for &Passed { index, pointer } in passed.iter().filter(|it| contract.params[it.index].captures.is_empty()) {
        let is_copy = |entry: &Entry| match entry {
            Entry::Write(Write { at, content: Content::Copy(_), .. }) => at.block == pointer.block,
            _ => false,
        };
        let only_reads = !contract.access_through(index).contains(ModRef::WRITE);
        if recurses || (only_reads && memory.log.iter().any(is_copy)) {
            let is_slot = cx.g.any([Storage::Stack, Storage::ByValue].map(|it| memory.is_storage(pointer.block, it)));
            cx.doubt(is_slot, Approximation::ReplaceableSlot);
        }
    }
}

/// What a callee `initializes`, it does not read first.
pub fn discard_initialized(cx: &Context, memory: &mut Memory, contract: &Contract, passed: &[Passed]) {
    for &Passed { index, pointer } in passed {
        for &(low, high) in &contract.params[index].initializes {
            let (at, size) = (memory.shifted(pointer.into(), low as u64), cx.world.word(high.wrapping_sub(low) as u64));
            memory.put_where(cx, cx.g.not(pointer.poison), at, size, memory.poison_fill());
        }
    }
}

/// Also lets escape what the callee may keep. `copied` are the blocks behind its `byval` arguments.
pub fn reach(
    cx: &mut Context,
    monitor: &mut Monitor,
    contract: &Contract,
    passed: &[Passed],
    copied: &[Term],
) -> Reach {
    let (g, memory) = (cx.g, &mut monitor.memory);
    let [read, written] = [ModRef::READ, ModRef::WRITE].map(|access| {
        let allowed = passed.iter().filter(|it| contract.access_through(it.index).contains(access));
        allowed.map(|it| it.pointer.block).collect::<Vec<Term>>()
    });
    let before: Vec<Term> = memory.locals.iter().map(|local| local.escaped).collect();
    memory.spread_escapes(cx.guard(), cx.facts(), &[&read[..], copied].concat());
    let returnable =
        passed.iter().filter(|it| contract.params[it.index].captures_in_result.intersects(Captured::PROVENANCE));
    let lent =
        Lent { read: &read, written: &written, returnable: &returnable.map(|it| it.pointer.block).collect::<Vec<_>>() };
    let locals: Vec<Exposure> =
        (0..memory.locals.len()).filter_map(|index| lent.exposure(cx, memory, contract, index)).collect();
    for exposure in &locals {
        let leaked = memory.locals[exposure.local].leaked;
        cx.doubt(g.and(leaked, g.or(exposure.readable, exposure.writable)), Approximation::LeakedAddress);
    }
    // What this call captures is open to later ones; its own accesses are those through the argument.
    for argument in passed.iter().filter(|it| contract.params[it.index].captures.intersects(Captured::PROVENANCE)) {
        memory.escape(cx.guard(), argument.pointer.block);
    }
    // A callee that writes nothing can keep nothing, except by returning it.
    if !contract.has_side_effects() && written.is_empty() {
        memory.locals.iter_mut().zip(before).for_each(|(local, escaped)| local.escaped = escaped);
    }
    let scope = |access: ModRef, lent: Vec<Term>| (!contract.effects.other.contains(access)).then_some(lent);
    let written =
        if monitor.promises.allow_writes_outside() { scope(ModRef::WRITE, written) } else { Some(Vec::new()) };
    Reach { read: scope(ModRef::READ, read), written, locals }
}

/// The blocks behind the arguments, by what the callee may do with them.
struct Lent<'l> {
    read: &'l [Term],
    written: &'l [Term],
    returnable: &'l [Term],
}

impl Lent<'_> {
    /// `None` if the callee can do nothing with the local.
    fn exposure(&self, cx: &Context, memory: &Memory, contract: &Contract, index: usize) -> Option<Exposure> {
        let (g, local) = (cx.g, &memory.locals[index]);
        let is_it = |block: &Term| memory.is_block(*block, block::FIRST_LOCAL + index as u64);
        let (escaped, alive) = (cx.facts().reduce(g, local.escaped), cx.facts().select(g, local.alive));
        let may = |access: ModRef, lent: &[Term]| {
            let elsewhere = g.and(escaped, g.bool(contract.effects.other.contains(access)));
            g.and(alive, g.any(lent.iter().map(is_it).chain([elsewhere])))
        };
        let nameable = g.any(self.returnable.iter().map(is_it).chain([escaped]));
        let (readable, writable) = (may(ModRef::READ, self.read), may(ModRef::WRITE, self.written));
        (g.any([readable, writable, nameable]) != FALSE).then_some(Exposure {
            local: index,
            readable,
            writable,
            nameable,
        })
    }
}

/// Lets the callee write and free what it can reach.
pub fn let_callee_act(cx: &mut Context, monitor: &mut Monitor, contract: &Contract, token: Term, reach: &Reach) {
    let writes_locals = reach.locals.iter().any(|exposure| exposure.writable != FALSE);
    if reach.written.as_ref().is_some_and(Vec::is_empty) && !writes_locals {
        return;
    }
    // A callee that can read all that it writes can also put the old bytes back.
    let reads_all = contract.effects.other.contains(ModRef::READ)
        && reach.locals.iter().all(|local| local.readable == local.writable || local.writable == FALSE);
    monitor.memory.log.push(Entry::Havoc(Havoc {
        guard: cx.guard(),
        token,
        outer: reach.written.clone(),
        locals: reach.locals.clone(),
        partial: !reads_all || cx.world.pair.restricts_callees,
        is_event: contract.has_side_effects(),
    }));
    if !contract.no_free && (contract.effects.other.contains(ModRef::WRITE) || monitor.memory.is_segment) {
        monitor.promises.note_freeing_callee(cx);
        monitor.memory.let_call_free(cx.guard(), token, &reach.locals);
    }
}
