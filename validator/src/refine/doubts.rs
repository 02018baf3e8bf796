//! Why a difference between two runs may be the model's fault. Each run notes what it can tell alone; the rest shows
//! only when their calls are laid side by side.

use super::footprint::{Kind, Trespass};
use super::obligation::Runs;
use crate::contract::{Powers, Stake};
use crate::semantics::memory::{Local, Memory, Name, Storage};
use crate::semantics::{Argument, CallRecord, ERRNO_LOCATIONS};
use crate::term::{FALSE, Facts, Mentions, TRUE, Term};
use crate::value::{Scalar, Value};
use crate::world::block;
use crate::{Approximation, Side};
use gepard_ir::{Feature, Function, Inst, Intrinsic, MemoryEffects, ModRef, Module, Op};

pub struct Doubt {
    pub applies: Term,
    pub what: Approximation,
}

/// Whether the function has a memory transfer, or stores what it has loaded.
fn copies(module: &Module, function: &Function) -> bool {
    let is_copy = |inst: &Inst| match (&inst.op, inst.operands.first()) {
        (Op::Store(_), Some(&gepard_ir::Value::Inst(stored))) => matches!(function.insts[stored].op, Op::Load(_)),
        _ => {
            matches!(module.intrinsic(inst), Some(Intrinsic::MemCpy | Intrinsic::MemCpyInline | Intrinsic::MemMove))
                || matches!(module.callee_name(inst), "memcpy" | "memmove" | "__memcpy_chk" | "__memmove_chk")
        }
    };
    function.instructions().any(|(_, inst)| is_copy(inst))
}

/// The scalars of an argument, unless it is the bytes that `byval` copies.
fn scalars(argument: &Argument) -> &[Scalar] {
    if argument.by_value { &[] } else { &argument.value }
}

fn namesakes<'c>(calls: &'c [CallRecord], of: &'c CallRecord) -> impl Iterator<Item = &'c CallRecord> + Clone {
    calls.iter().filter(|call| call.name == of.name)
}

impl Runs<'_> {
    pub fn doubts(&self) -> Vec<Doubt> {
        let (world, g) = (self.world, &self.world.g);
        let noted =
            |doubts: &[(Term, Approximation)]| doubts.iter().map(|&(applies, what)| Doubt { applies, what }).collect();
        let mut doubts: Vec<Doubt> = noted(&self.source.ledger.doubts);
        for call in &self.source.calls {
            world.pay();
            let conditions = [
                (self.has_loose_arguments(call), Approximation::PoisonToPureCall),
                (self.has_refined_pointers(call), Approximation::RefinedPointer),
                (self.has_replaced_slots(call), Approximation::ReplaceableSlot),
                (self.may_be_swapped(call), Approximation::DisjointCalls),
                (self.is_freed_later(call), Approximation::LaterFree),
                (g.bool(self.may_be_overwritten(call)), Approximation::WriteOnlyCall),
                (g.bool(self.is_retyped(call)), Approximation::CallingConvention),
            ];
            for (condition, what) in conditions.into_iter().filter(|&(condition, _)| condition != FALSE) {
                let applies = g.and(call.guard, Facts::new(g, call.guard).reduce(g, world.settle_term(condition)));
                doubts.push(Doubt { applies, what });
            }
        }
        doubts.extend::<Vec<Doubt>>(noted(&self.target.ledger.doubts));
        for call in &self.target.calls {
            if self.is_weakened(call) {
                doubts.push(Doubt { applies: call.guard, what: Approximation::WeakenedCall });
            }
            let originals = || namesakes(&self.source.calls, call);
            let claims_more = |old: &CallRecord, index: usize| {
                old.contract.params.get(index).is_some_and(|it| !it.covers_use_of_slot(&call.contract.params[index]))
            };
            if originals().any(|old| call.own_slots.iter().any(|&index| claims_more(old, index))) {
                doubts.push(Doubt { applies: call.guard, what: Approximation::SlotAttributes });
            }
            if originals().any(|old| old.is_bound && !self.is_checked_against(old, call)) {
                doubts.push(Doubt { applies: call.guard, what: Approximation::InheritedAttributes });
            }
        }
        let own: Vec<_> = world.pair.globals.iter().filter(|global| global.is_thread_local).collect();
        let memory = &self.target.memory;
        let may_be_unsure =
            self.source.memory.footprint.iter().any(|it| it.order.is_some() || it.tagged_epoch.is_some())
                || memory.early_visits.iter().any(|it| it.tbaa.is_some())
                || world.pair.globals.iter().any(|global| global.is_private);
        if may_be_unsure
            || !own.is_empty()
            || memory.locals.iter().any(|local| g.or(local.leaked, local.escaped) != FALSE)
        {
            for Trespass { applies, visit, kind, is_unsure } in self.trespasses() {
                // A pass may take an address earlier, or where its number goes nowhere.
                let is_leaked =
                    memory.by_block(visit.span.at.block, |it| memory.local(it).map_or(FALSE, |it| it.leaked));
                doubts.push(Doubt { applies: g.and(applies, is_leaked), what: Approximation::LeakedAddress });
                let what =
                    if kind == Kind::Type { Approximation::UncheckedMetadata } else { Approximation::ThreadOrdering };
                doubts.push(Doubt { applies: g.and(applies, is_unsure), what });
                // No other thread can notice it, but a caller that states `memory` can.
                let is_own = g.any(own.iter().map(|global| memory.is_block(visit.span.at.block, global.block)));
                doubts.push(Doubt { applies: g.and(applies, is_own), what: Approximation::ThreadLocalStore });
            }
        }
        doubts.push(Doubt { applies: self.has_globals_apart_above_index(), what: Approximation::BitsAboveIndex });
        doubts.push(Doubt { applies: self.has_own_object_at_null(), what: Approximation::ObjectAtNull });
        let source = &self.source.ledger;
        doubts.push(Doubt { applies: g.and(source.exceeded, g.not(source.repeats)), what: Approximation::BeyondBound });
        for doubt in doubts.iter_mut().filter(|doubt| doubt.what == Approximation::RewritingFlags) {
            doubt.applies = g.and(doubt.applies, g.not(self.target.ledger.makes_up_flags));
        }
        doubts.retain(|doubt| doubt.applies != FALSE && !g.mentions(doubt.applies, Mentions::UNDEF));
        doubts
    }

    /// LLVM takes globals and stack slots to lie elsewhere, also under `null_pointer_is_valid`.
    fn has_own_object_at_null(&self) -> Term {
        let (g, pair) = (&self.world.g, self.world.pair);
        if !pair.spaces.get(0).null_is_valid {
            return FALSE;
        }
        let globals = pair.globals.iter().map(|global| self.world.global_extent(global));
        let slots = self.target.memory.locals.iter().filter(|it| it.storage != Storage::Heap).map(|it| it.extent);
        g.any(globals.chain(slots).map(|extent| g.and(extent.present, g.is_zero(extent.base))))
    }

    /// Where an address is only the index bits, two globals must differ in those.
    fn has_globals_apart_above_index(&self) -> Term {
        let (g, pair) = (&self.world.g, self.world.pair);
        let extra = pair.pointer_bits - pair.index_bits;
        if extra == 0 || !pair.version.has(Feature::ComparesIndexBits) {
            return FALSE;
        }
        let high = |global| g.extract(self.world.global_extent(global).base, pair.index_bits, extra);
        let variables: Vec<Term> = pair.globals.iter().filter(|it| !it.is_function).map(high).collect();
        g.any(variables.windows(2).map(|two| g.ne(two[0], two[1])))
    }

    /// Whether all that the second call promises beyond the first is checked against what the callee does, and
    /// changes neither what it is shown nor whether it is an event.
    fn is_checked_against(&self, first: &CallRecord, second: &CallRecord) -> bool {
        let disputed = self.world.pair.stakes.disputed;
        let except = Stake { whole: disputed.whole - Powers::READS, pointers: disputed.pointers - Powers::READ };
        first.contract.implies(&second.contract, except) && (second.is_event || !first.is_event)
    }

    /// Whether a call of the target promises less than one of the source that it may stand for.
    fn is_weakened(&self, call: &CallRecord) -> bool {
        let originals = || namesakes(&self.source.calls, call);
        let is_unchanged = self.target.calls.len() == self.source.calls.len()
            && originals()
                .zip(namesakes(&self.target.calls, call))
                .any(|(old, new)| new.site == call.site && old.contract == call.contract);
        let is_assumed = |old: &CallRecord| call.vouches_for(old, self.world.pair) && (old.is_event || !call.is_event);
        !is_unchanged && !originals().all(is_assumed)
    }

    /// Events are compared in their order, but two that surely return and share no memory may change places.
    fn may_be_swapped(&self, call: &CallRecord) -> Term {
        let g = &self.world.g;
        let is_tame = |it: &CallRecord| it.is_event && it.contract.will_return && it.contract.no_unwind;
        if !is_tame(call) {
            return FALSE;
        }
        let conflicts = |a: &CallRecord, b: &CallRecord| {
            let kinds = |it: &CallRecord| {
                let MemoryEffects { argument, inaccessible, errno, other, target } = it.contract.effects;
                [argument | errno | other, inaccessible, target[0], target[1]]
            };
            kinds(a)
                .into_iter()
                .zip(kinds(b))
                .any(|(a, b)| (a | b).contains(ModRef::WRITE) && !a.is_empty() && !b.is_empty())
        };
        let is_apart = |it: &&CallRecord| {
            it.site != call.site && is_tame(it) && (self.world.pair.restricts_callees || !conflicts(it, call))
        };
        let takes_place = |old: &CallRecord| {
            let moved = namesakes(&self.target.calls, call);
            g.and(old.guard, g.any(moved.map(|new| g.and(new.guard, g.eq(new.index, old.index)))))
        };
        g.any(self.source.calls.iter().filter(is_apart).filter(|it| it.name != call.name).map(takes_place))
    }

    /// The target frees after the call what the source freed before it. No callee can tell, but in the model one can.
    fn is_freed_later(&self, call: &CallRecord) -> Term {
        let (g, source, target) = (&self.world.g, &self.source.memory, &self.target.memory);
        if source.freed_blocks(0).next().is_none() {
            return FALSE;
        }
        let was_freed = |leaf: Term| {
            let is_alive = |frees: usize| source.was_alive(&Facts::default(), leaf, frees);
            if target.outer(leaf) == FALSE { FALSE } else { g.and(is_alive(0), g.not(is_alive(call.view.frees))) }
        };
        let is_late = |new: &CallRecord| {
            let later = g.any(target.freed_blocks(new.view.frees).map(|block| target.by_block(block, was_freed)));
            g.all([new.guard, g.eq(new.index, call.index), later])
        };
        g.any(namesakes(&self.target.calls, call).map(is_late))
    }

    /// A call that only sets `errno` may go if something else sets it later.
    fn may_be_overwritten(&self, call: &CallRecord) -> bool {
        let (pair, contract) = (self.world.pair, &call.contract);
        contract.powers() & Powers::WRITES == Powers::WRITE_ERRNO
            && (contract.will_return && contract.no_unwind)
            && namesakes(&self.target.calls, call).count() < namesakes(&self.source.calls, call).count()
            && (self.source.calls.len() > 1
                || ERRNO_LOCATIONS.iter().any(|it| !pair.calls_of(Side::Source, it).is_empty()))
    }

    /// A pass may make a call fit the declaration that it names, or take it to have UB.
    fn is_retyped(&self, call: &CallRecord) -> bool {
        let partners = || namesakes(&self.target.calls, call);
        let is_respelled = |new: &CallRecord| {
            let leaves = |it: &CallRecord| it.args.iter().map(|arg| arg.leaves.clone()).collect::<Vec<_>>();
            new.abi.signature != call.abi.signature && new.result == call.result && leaves(new) == leaves(call)
        };
        (call.is_mistyped && !partners().any(|new| new.is_mistyped))
            || (partners().any(is_respelled) && !partners().any(|new| new.abi.signature == call.abi.signature))
    }

    /// With poison or undef, a call without side effects may stand for any of several, and it stood for the first.
    fn has_loose_arguments(&self, call: &CallRecord) -> Term {
        if call.is_event || namesakes(&self.target.calls, call).count() < 2 {
            return FALSE;
        }
        let (g, args) = (&self.world.g, call.args.iter().flat_map(scalars).copied().collect::<Value>());
        g.any(args.iter().map(|arg| arg.poison).chain([g.bool(self.world.holds_undef(&args))]))
    }

    /// The target may pass any pointer for a poison one, or one with more provenance. Its callee then seems to reach
    /// other memory than the source's. In truth a callee that did so would have UB in the source.
    fn has_refined_pointers(&self, call: &CallRecord) -> Term {
        let g = &self.world.g;
        if call.passed.is_empty() {
            return FALSE;
        }
        let mut refined = Vec::new();
        for other in &self.target.calls {
            // Events are matched by their order alone.
            let may_stand_for = other.name == call.name && !(call.is_event && other.is_event);
            let is_partner = g.and(other.guard, g.or(g.bool(may_stand_for), g.eq(other.index, call.index)));
            let pairs = call.args.iter().zip(&other.args).flat_map(|(old, new)| scalars(old).iter().zip(scalars(new)));
            for (&old, &new) in pairs.filter(|(old, new)| old.is_pointer() && new.is_pointer()) {
                refined.push(g.all([is_partner, g.not(other.ub_before), self.is_refined(old, new)]));
            }
        }
        g.any(refined)
    }

    fn is_refined(&self, old: Scalar, new: Scalar) -> Term {
        let (g, memory) = (&self.world.g, &self.source.memory);
        let only_in = |number: u64, has: Scalar, lacks: Scalar| {
            g.and(memory.is_block(has.block, number), g.not(memory.is_block(lacks.block, number)))
        };
        let is_widened = match g.or(only_in(block::WILD, new, old), only_in(block::NONE, old, new)) {
            FALSE => FALSE,
            reaches_more => g.and(reaches_more, g.eq(memory.address(old), self.target.memory.address(new))),
        };
        let is_kept = g.and(new.poison, g.eq(old.block, new.block));
        g.or(g.and(old.poison, g.not(is_kept)), is_widened)
    }

    /// A pass saves a copy by giving the callee the object at the copy's other end in place of a stack slot. A callee
    /// that does not look at the address cannot tell the two apart, but in the model it can.
    fn has_replaced_slots(&self, call: &CallRecord) -> Term {
        let (g, memory) = (&self.world.g, &self.source.memory);
        if namesakes(&self.target.calls, call).next().is_none() {
            return FALSE;
        }
        let mut replaced = Vec::new();
        for passed in &call.passed {
            for (index, is_given) in memory.locals_in(passed.pointer.block) {
                let local = &memory.locals[index];
                if local.storage != Storage::Heap && !local.is_lent {
                    replaced
                        .push(g.and(is_given, g.not(self.target_passes(call, passed.argument.unwrap_or(0), local))));
                }
            }
        }
        let (replaced, module) = (g.any(replaced), self.world.pair.modules[0]);
        let mut callers = call.callers.iter().filter_map(|&id| module.globals[id].function());
        // Slots whose lives do not overlap may also share their place.
        let lives = |it: &Function| {
            it.instructions().filter(|(_, it)| module.intrinsic(it) == Some(Intrinsic::LifetimeEnd)).count()
        };
        // Or they may lie side by side in a larger one.
        let largest = |memory: &Memory| memory.locals.iter().filter_map(|it| g.value_u64(it.extent.size)).max();
        let is_packed = largest(&self.target.memory) > largest(memory);
        // An empty one may lie anywhere.
        let has_empty = memory.locals.iter().any(|it| g.is_zero(it.extent.size) == TRUE);
        let may_share = |it: &Function| {
            self.target.memory.locals.len() < memory.locals.len() && (is_packed || has_empty || lives(it) > 1)
        };
        if replaced != FALSE && callers.any(|it| copies(module, it) || may_share(it)) { replaced } else { FALSE }
    }

    /// Whether the target gives the same callee its own slot of that name, in the same position.
    fn target_passes(&self, call: &CallRecord, position: usize, slot: &Local) -> Term {
        let (g, memory) = (&self.world.g, &self.target.memory);
        // Once a slot is gone, the numbers that stand for missing names mean nothing.
        if memory.locals.len() < call.allocations && matches!(slot.name, Name::Described(_)) {
            return FALSE;
        }
        let args = namesakes(&self.target.calls, call).filter_map(|other| other.args.get(position));
        let pointers = args.flat_map(scalars).filter(|scalar| scalar.is_pointer());
        let same = (block::FIRST_LOCAL..).zip(&memory.locals).filter(|(_, local)| local.name == slot.name);
        g.any(same.flat_map(|(number, _)| pointers.clone().map(move |pointer| memory.is_block(pointer.block, number))))
    }
}
