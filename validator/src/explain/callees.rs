//! What the unknown callees of a run did, as far as the run noticed.

use super::describe::Describer;
use crate::contract::Powers;
use crate::semantics::memory::{Entry, Location, Storage};
use crate::semantics::{CallRecord, Outcome};
use crate::term::{FALSE, Facts, Input, Part, Symbol, TRUE, Term};
use crate::world::Point;
use gepard_ir::{ApInt, Op};

const MOST_BYTES: usize = 32;

type Entries<'e> = &'e [(Symbol, Point, ApInt)];

/// Clauses on the calls that the step with this index made.
pub fn deeds(outcome: &Outcome, describer: &Describer, entries: Entries, index: usize) -> Vec<String> {
    let (trace, g) = (&outcome.journal.trace, outcome.memory.g());
    let made = trace[index].calls..trace.get(index + 1).map_or(outcome.calls.len(), |next| next.calls);
    let mut deeds = Vec::new();
    for call in outcome.calls[made].iter().filter(|call| call.guard == TRUE) {
        let token = g.value(call.token);
        let own: Vec<_> = entries.iter().filter(|(_, point, _)| point.first() == token.as_ref()).cloned().collect();
        deeds.extend(writes(describer, call, &own).into_iter().chain(frees(describer, call, &own)));
        let keeps = |(symbol, _, value): &(Symbol, Point, ApInt)| {
            let powers = Powers::KEEP_TO_READ | Powers::KEEP_TO_WRITE;
            value.is_one()
                && matches!(symbol, Symbol::Input(Input::CallUses { power, .. }) if power & powers.bits() != 0)
        };
        let may_keep =
            call.passed.iter().filter(|held| held.powers.contains(Powers::KEEP_TO_READ) && own.iter().any(keeps));
        deeds.extend(
            may_keep.map(|held| format!("may keep {}", describer.place(held.pointer.block, held.pointer.bits))),
        );
        let lands = trace.get(index + 1).is_some_and(|next| {
            let function = describer.module().globals[next.function].function();
            function.is_some_and(|function| matches!(function.insts[next.inst].op, Op::LandingPad { .. }))
        });
        let is_last = index + 1 == trace.len() && outcome.ledger.ub != TRUE && outcome.exit.returns != TRUE;
        if lands || is_last {
            deeds.push(if lands || outcome.exit.unwinds == TRUE { "unwinds" } else { "never returns" }.to_owned());
        }
    }
    deeds
}

/// The block that other code knows by this number.
fn block_known_as(describer: &Describer, number: &ApInt) -> Term {
    let (memory, g) = (describer.memory, describer.memory.g());
    let local = memory.locals.iter().position(|local| g.value(local.identity).as_ref() == Some(number));
    local.map_or_else(
        || g.constant(number.clone()),
        |at| memory.world.block(crate::world::block::FIRST_LOCAL + at as u64),
    )
}

fn writes(describer: &Describer, call: &CallRecord, own: Entries) -> Vec<String> {
    let (memory, mut changed) = (describer.memory, Vec::new());
    let is_own = |entry: &Entry| matches!(entry, Entry::Havoc(havoc) if havoc.token == call.token);
    let Some(before) = memory.log.iter().position(is_own) else { return Vec::new() };
    for (_, point, _) in own.iter().filter(|entry| entry.0 == Symbol::Input(Input::CallByte(Part::Bits))) {
        let [_, block, offset] = &point[..] else { continue };
        let (block, Some(offset)) = (block_known_as(describer, block), offset.to_u64()) else { continue };
        let [old, new] = [before, before + 1]
            .map(|end| describer.read(end, Location { block, offset: memory.world.word(offset) }, 1)[0]);
        changed.push((block, offset, new, old != new));
    }
    changed.truncate(MOST_BYTES);
    let runs =
        changed.chunk_by(|a, b| a.0 == b.0 && a.1.wrapping_add(1) == b.1).filter(|run| run.iter().any(|byte| byte.3));
    let describe = |run: &[(Term, u64, _, bool)]| {
        let bytes: Vec<_> = run.iter().map(|byte| byte.2).collect();
        format!("writes {} to {}", describer.bytes(&bytes), describer.place(run[0].0, memory.world.word(run[0].1)))
    };
    runs.map(describe).collect()
}

fn frees(describer: &Describer, call: &CallRecord, own: Entries) -> Vec<String> {
    let (memory, facts) = (describer.memory, Facts::default());
    let wished = own.iter().filter(|(symbol, _, value)| *symbol == Symbol::Input(Input::CallFrees) && value.is_one());
    let is_freed = |&block: &Term| match memory.local(block) {
        Some(local) => local.storage == Storage::Heap && local.is_handed_over == TRUE && local.alive == FALSE,
        None => {
            memory.has_freed_since(call.view.frees)
                && [0, 1].map(|later| memory.was_alive(&facts, block, call.view.frees + later)) == [TRUE, FALSE]
        }
    };
    let blocks = wished.map(|(_, point, _)| block_known_as(describer, &point[1])).filter(is_freed);
    blocks.map(|block| format!("frees {}", describer.object(block))).collect()
}
