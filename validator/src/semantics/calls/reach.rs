//! What an unknown callee can get at, and what it does to that.

use crate::contract::{Contract, Powers};
use crate::semantics::access::Monitor;
use crate::semantics::attributes::conduct::{Conduct, Held};
use crate::semantics::attributes::promises::Touch;
use crate::semantics::context::Context;
use crate::semantics::memory::{Entry, Exposure, Havoc, Known, Left, Memory, Outer, Reach, Span, Storage, View};
use crate::term::{FALSE, Input, Key, TRUE, Term};
use crate::value::Scalar;
use crate::world::block;
use crate::{Approximation, Side};
use gepard_ir::Feature;
use gepard_ir::ModRef;
use std::rc::Rc;

/// A slot may stand for that of an earlier call of the function. A callee that does not capture its address cannot
/// tell the two apart, but in the model it can.
pub fn doubt_replaceable_slots(cx: &mut Context, monitor: &Monitor, passed: &[Held]) {
    let (memory, promises) = (&monitor.memory, &monitor.promises);
    let recurses = promises.running().next_back().is_some_and(|current| promises.nesting(current) > 1);
    if !recurses || cx.side == Side::Target {
        return;
    }
    for held in passed.iter().filter(|it| !it.powers.intersects(Powers::CAPTURE)) {
        let is_slot = cx.g.any([Storage::Stack, Storage::ByValue].map(|it| memory.is_storage(held.pointer.block, it)));
        cx.doubt(is_slot, Approximation::ReplaceableSlot);
    }
}

pub fn blocks_with(passed: &[Held], power: Powers) -> Vec<Term> {
    passed.iter().filter(|it| it.powers.contains(power)).map(|it| it.pointer.block).collect()
}

fn is_local(memory: &Memory, held: &Held, index: usize) -> Term {
    memory.is_block(held.pointer.block, block::FIRST_LOCAL + index as u64)
}

/// A callee gets at the globals that stay in the module through its functions, which other threads may call too.
const INTO_MODULE: Powers = Powers::CALL_BACK.union(Powers::SYNCHRONIZE);

/// What a callee may read by its contract alone, since whether it is the same call depends on that. The pointers that
/// lie in it must have escaped already.
pub fn view(cx: &mut Context, monitor: &Monitor, contract: &Contract, passed: &[Held]) -> View {
    let (g, memory, powers) = (cx.g, &monitor.memory, contract.powers());
    let mut locals = Vec::new();
    for (index, local) in memory.locals.iter().enumerate() {
        let may = |power: Powers, escaped: Term| {
            let given = passed.iter().filter(|it| it.powers.contains(power)).map(|it| is_local(memory, it, index));
            let found = g.and(cx.facts().reduce(g, escaped), g.bool(powers.contains(power)));
            g.and(cx.facts().select(g, local.alive), g.any(given.chain([found])))
        };
        let (readable, writable) = (may(Powers::READ, local.escaped), may(Powers::WRITE, local.escaped_to_write));
        // A callee that cannot access it can still return, throw or store a pointer to it.
        cx.doubt(local.leaked, Approximation::LeakedAddress);
        if g.or(readable, writable) != FALSE {
            locals.push(Exposure { local: index, readable, writable, nameable: FALSE, is_read_only: FALSE });
        }
    }
    let mut listed = blocks_with(passed, Powers::READ);
    listed.extend((powers & (Powers::READ | Powers::READ_ERRNO) == Powers::READ_ERRNO).then(|| memory.errno()));
    let outer = match powers.contains(Powers::READ) {
        true => {
            listed.retain(|&block| memory.is_hidden(block) != FALSE);
            Outer { all: TRUE, hidden: g.bool(powers.intersects(INTO_MODULE)), listed }
        }
        false => Outer::only(listed),
    };
    let unread = passed.iter().flat_map(|held| {
        let is_only_way = g.not(is_readable_otherwise(monitor, contract, passed, held));
        held.initialized(memory, contract).map(move |span| Span { applies: g.and(span.applies, is_only_way), ..span })
    });
    View { unread: unread.collect(), ..memory.view(outer, locals) }
}

/// `initializes` says nothing of what is read through other pointers.
fn is_readable_otherwise(monitor: &Monitor, contract: &Contract, passed: &[Held], held: &Held) -> Term {
    let (memory, block) = (&monitor.memory, held.pointer.block);
    let g = memory.g();
    let Some(own) = held.argument.map(|index| &contract.params[index]).filter(|it| !it.initializes.is_empty()) else {
        return TRUE;
    };
    let is_alone = monitor.promises.is_only_copy(memory, held.pointer);
    let reads = |other: &&Held| other.slot != held.slot && other.powers.contains(Powers::READ);
    let others = passed.iter().filter(reads).map(|other| {
        let [is_exclusive, is_other_exclusive] =
            [held, other].map(|it| monitor.promises.is_exclusive(memory, it.pointer));
        let is_apart = g.or(is_alone, g.and(is_other_exclusive, g.not(is_exclusive)));
        let is_unrelated = g.and(is_apart, g.ne(other.pointer.origin, held.pointer.origin));
        g.and(memory.same_block(other.pointer.block, block), g.not(is_unrelated))
    });
    let elsewhere =
        g.all([g.bool(contract.powers().contains(Powers::READ)), memory.has_escaped(block), g.not(is_alone)]);
    g.and(g.bool(!own.no_alias), g.any(others.chain([elsewhere])))
}

/// What the callee does get at, of all that is in its view.
pub fn reach(cx: &Context, memory: &Memory, conduct: &Conduct, view: &View) -> Reach {
    let g = cx.g;
    let narrowed = |exposure: &Exposure| Exposure {
        writable: g.and(exposure.writable, uses_local(cx, memory, conduct, Powers::WRITE, exposure.local)),
        ..*exposure
    };
    let mut written = outer_reach(memory, conduct, Powers::WRITE, conduct.may(memory, Powers::WRITE, TRUE));
    if written.all != TRUE && cx.world.pair.stakes.singles_out_errno {
        let writes = conduct.may(memory, Powers::WRITE_ERRNO, TRUE);
        written.listed.extend((writes != FALSE).then(|| g.ite(writes, memory.errno(), cx.world.block(block::NONE))));
    }
    Reach { read: view.outer.clone(), written, locals: view.locals.iter().map(narrowed).collect() }
}

/// The caller's blocks on which the callee uses the power: all where `all` holds, and those of its arguments.
fn outer_reach(memory: &Memory, conduct: &Conduct, power: Powers, all: Term) -> Outer {
    let g = memory.g();
    let hidden = g.any(INTO_MODULE.iter().map(|power| conduct.may_if_disputed(memory, power)));
    let may_be_left = |block: Term| (all != TRUE && memory.outer(block) != FALSE) || memory.is_hidden(block) != FALSE;
    let given = conduct.held.iter().filter(|held| may_be_left(held.pointer.block));
    let listed = given.filter_map(|held| match conduct.may_with(memory, held, power) {
        FALSE => None,
        may => Some(g.ite(may, held.pointer.block, memory.world.block(block::NONE))),
    });
    Outer { all, hidden: g.and(g.bool(all != FALSE), hidden), listed: listed.collect() }
}

/// Whether the callee uses the power on a local that it is given.
fn uses_given(memory: &Memory, conduct: &Conduct, power: Powers, index: usize) -> Term {
    let given = |held: &Held| match is_local(memory, held, index) {
        FALSE => FALSE,
        is_it => memory.g().and(is_it, conduct.may_with(memory, held, power)),
    };
    memory.g().any(conduct.held.iter().map(given))
}

/// Likewise, or on one that has escaped. The power changes the object.
fn uses_local(cx: &Context, memory: &Memory, conduct: &Conduct, power: Powers, index: usize) -> Term {
    let g = cx.g;
    let found = g.and(cx.facts().reduce(g, memory.locals[index].escaped_to_write), conduct.may(memory, power, FALSE));
    g.or(found, uses_given(memory, conduct, power, index))
}

/// The pointers that the callee can hand over, by its powers to keep or to return them.
pub fn known(cx: &Context, monitor: &Monitor, conduct: &Conduct, ways: Powers) -> Rc<Known> {
    let (g, memory) = (cx.g, &monitor.memory);
    let to_read = ways & (Powers::KEEP_TO_READ | Powers::RETURN_TO_READ);
    let to_write = ways & (Powers::KEEP_TO_WRITE | Powers::RETURN_TO_WRITE);
    let exposure = |index: usize| {
        let has = |powers: Powers, escaped: Term| {
            g.any(
                powers
                    .iter()
                    .map(|power| uses_given(memory, conduct, power, index))
                    .chain([cx.facts().reduce(g, escaped)]),
            )
        };
        let local = &memory.locals[index];
        let (nameable, may_write) = (has(to_read, local.escaped), has(to_write, local.escaped_to_write));
        let is_read_only = g.and(nameable, g.not(may_write));
        (nameable != FALSE).then_some(Exposure {
            local: index,
            readable: FALSE,
            writable: FALSE,
            nameable,
            is_read_only,
        })
    };
    let locals = (0..memory.locals.len()).filter_map(exposure).collect();
    Rc::new(Known { locals, lenders: monitor.promises.lenders(cx, memory, conduct, to_read), has_addresses: false })
}

/// A callee may use any pointer that it is given. One that gets at all objects shows otherwise which of the caller's
/// are gone.
pub fn check_arguments_are_alive(cx: &mut Context, memory: &Memory, conduct: &Conduct) {
    let (g, contract) = (cx.g, conduct.contract);
    let given = conduct.held.iter().filter(|held| held.argument.is_some() && held.powers.intersects(Powers::ACCESS));
    for held in given.filter(|_| !contract.speculatable) {
        let block = held.pointer.block;
        let is_shown = g.and(g.bool(!contract.effects.other.is_empty()), memory.outer(block));
        // A dead slot reads as poison.
        let is_harmless = g.and(g.bool(!held.powers.contains(Powers::WRITE)), memory.is_storage(block, Storage::Stack));
        if g.or(is_shown, is_harmless) == TRUE {
            continue;
        }
        let is_void =
            g.or(held.pointer.poison, g.not(g.any([is_shown, is_harmless, memory.is_alive(cx.facts(), block)])));
        let uses = cx.world.input(Input::CallBreaks(Key::of("alive").then(held.slot.into())), 1, &[conduct.token]);
        cx.ub(g.all([g.not(is_shown), is_void, uses]), "the callee accesses an object that is not alive");
    }
}

/// A callee that returns has written all of `initializes`.
pub fn check_initialized_ranges(cx: &mut Context, memory: &Memory, conduct: &Conduct) {
    let g = cx.g;
    for held in &conduct.held {
        for Span { applies, at, size } in held.initialized(memory, conduct.contract) {
            let is_inside = memory.in_bounds(Scalar { bits: at.offset, ..held.pointer }, size);
            let returns = g.not(g.or(conduct.unwinds(memory), conduct.stops(memory)));
            cx.ub(g.all([applies, returns, g.not(is_inside)]), "a callee initializes bytes outside their object");
        }
    }
}

/// What a callee writes through an argument that is dead afterwards is poison, and the model keeps it.
pub fn doubt_dead_arguments(cx: &mut Context, monitor: &mut Monitor, conduct: &Conduct) {
    for (held, param) in conduct.held.iter().filter_map(|held| Some((held, &conduct.contract.params[held.argument?]))) {
        let happens = if param.dead_on_return > 0 { TRUE } else { conduct.unwinds(&monitor.memory) };
        if param.dead_on_unwind > 0 && held.powers.contains(Powers::WRITE) {
            let touch = Touch {
                happens,
                pointer: held.pointer,
                size: monitor.memory.size(held.pointer.block),
                access: ModRef::WRITE,
            };
            monitor.doubt_later_accesses(cx, touch, Approximation::DeadArgument);
            // Only a call without side effects can go, and so bring to light what an earlier one left.
            if param.dead_on_return > 0 && !conduct.contract.has_side_effects() {
                cx.ledger.note_lasting_promise(Approximation::DeadArgument);
            }
        }
    }
}

/// A number that the callee returns may be the address of what it was given.
pub fn let_callee_return_addresses(cx: &Context, monitor: &mut Monitor, conduct: &Conduct, may_leak: bool) {
    for held in &conduct.held {
        let returns = cx.here(conduct.may_with(&monitor.memory, held, Powers::KEEP_TO_READ));
        if returns != FALSE {
            monitor.promises.note_numbered(cx, &monitor.memory, held.pointer);
            monitor.memory.expose(returns, held.pointer.block);
            monitor.memory.leak(cx.g.and(returns, cx.g.bool(may_leak)), held.pointer.block);
        }
    }
}

/// Lets the callee write what it can reach.
pub fn let_callee_write(cx: &Context, memory: &mut Memory, conduct: &Conduct, reach: &Reach, known: Rc<Known>) {
    let (g, contract) = (cx.g, conduct.contract);
    let initialized: Vec<Span> = conduct.held.iter().flat_map(|held| held.initialized(memory, contract)).collect();
    // What was there is gone once the callee returns. If it unwinds, it may have written nothing.
    for &Span { applies, at, size } in &initialized {
        memory.put_where(cx, g.and(applies, g.not(conduct.unwinds(memory))), at, size, memory.poison_fill());
    }
    if reach.written.is_empty() && reach.locals.iter().all(|exposure| exposure.writable == FALSE) {
        return;
    }
    // A callee that can read all that it writes can also put the old bytes back.
    let reads_all = contract.powers().contains(Powers::READ)
        && initialized.is_empty()
        && reach.locals.iter().all(|local| g.implies(local.writable, local.readable) == TRUE);
    let disputed = cx.world.pair.stakes.disputed;
    let is_disputed = (disputed.whole | disputed.pointers).intersects(Powers::ACCESS);
    memory.log.push(Entry::Havoc(Havoc {
        guard: cx.guard(),
        token: conduct.token,
        outer: reach.written.clone(),
        locals: reach.locals.clone(),
        left: Left::Anything(known),
        partial: !reads_all || cx.world.pair.restricts_callees || is_disputed,
        is_event: contract.has_side_effects(),
    }));
}

/// Lets the callee free what it can reach. One that is only `nofree` may have another thread free what has escaped.
pub fn let_callee_free(cx: &mut Context, monitor: &mut Monitor, conduct: &Conduct) {
    let (g, memory) = (cx.g, &monitor.memory);
    let by_proxy = g.bool(!cx.has(Feature::NoFreeByOtherThreads));
    let frees_any = |is_outer: Term| {
        let [writes, frees, syncs] =
            [Powers::WRITE, Powers::FREE, Powers::SYNCHRONIZE].map(|it| conduct.may(memory, it, is_outer));
        g.and(writes, g.or(frees, g.and(syncs, by_proxy)))
    };
    let outer = outer_reach(memory, conduct, Powers::FREE, frees_any(TRUE));
    let may_free = |index: usize| {
        let escaped = cx.facts().reduce(g, memory.locals[index].escaped_to_write);
        (index, g.or(g.and(escaped, frees_any(FALSE)), uses_given(memory, conduct, Powers::FREE, index)))
    };
    let on_heap = (0..memory.locals.len()).filter(|&index| memory.locals[index].storage == Storage::Heap);
    let locals: Vec<(usize, Term)> = on_heap.map(may_free).filter(|&(_, may)| may != FALSE).collect();
    if !outer.is_empty() || !locals.is_empty() {
        monitor.promises.note_freeing_callee(cx);
        let lives = |memory: &Memory| -> Vec<Term> {
            memory.lasting.iter().map(|&(claimed, block)| g.and(claimed, memory.is_alive(cx.facts(), block))).collect()
        };
        let before = lives(&monitor.memory);
        monitor.memory.let_call_free(cx.guard(), conduct.token, outer, &locals);
        let ended = before.into_iter().zip(lives(&monitor.memory)).map(|(was, is)| g.and(was, g.not(is)));
        cx.ub(g.any(ended), "a callee frees what is dereferenceable for the whole function");
        monitor.promises.check_pinned(cx, &monitor.memory);
    }
}

/// An object from `mmap` may grow. LLVM's passes take it not to, so no such run is a counterexample.
pub fn let_callee_grow(cx: &mut Context, memory: &mut Memory, token: Term) {
    if memory.has_grown != TRUE {
        let grows = cx.world.input(Input::CallBreaks(Key::of("grows")), 1, &[token]);
        cx.doubt(cx.world.input(Input::ObjectsGrow, 1, &[]), Approximation::GrowingObject);
        memory.has_grown = cx.g.or(memory.has_grown, cx.here(grows));
    }
}

/// What the callee keeps is open to later ones.
pub fn let_callee_keep(cx: &Context, memory: &mut Memory, conduct: &Conduct) {
    let (g, contract) = (cx.g, conduct.contract);
    let has_outlet = g.bool(contract.has_side_effects() || !contract.no_unwind || conduct.returns_address);
    let kept = |held: &Held| {
        // A pointer that is left only in its own object gets no further.
        let written = conduct.held.iter().filter(|other| other.powers.contains(Powers::WRITE));
        let is_elsewhere = |other: &Held| g.not(memory.same_block(other.pointer.block, held.pointer.block));
        let has_place = g.any(written.map(is_elsewhere).chain([has_outlet]));
        [Powers::KEEP_TO_READ, Powers::KEEP_TO_WRITE]
            .map(|it| cx.here(g.and(has_place, conduct.may_with(memory, held, it))))
    };
    let given = conduct.held.iter().filter(|held| !memory.locals_in(held.pointer.block).is_empty());
    for (block, [to_read, to_write]) in given.map(|held| (held.pointer.block, kept(held))).collect::<Vec<_>>() {
        memory.escape_to_read(to_read, block);
        memory.escape(to_write, block);
    }
    for held in conduct.held.iter().filter(|held| held.powers.contains(Powers::WRITE | Powers::KEEP_TO_READ)) {
        for (index, _) in memory.locals_in(held.pointer.block).into_iter().filter(|_| has_outlet == FALSE) {
            memory.locals[index].may_hold_itself = true;
        }
    }
}
