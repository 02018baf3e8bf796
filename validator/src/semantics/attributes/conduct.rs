//! Which of its powers an unknown callee uses. That is an input, so it is the same on both sides, and using a power
//! that an attribute takes away is UB on the side that has the attribute.

use crate::contract::{Contract, Powers, Stake};
use crate::semantics::context::Context;
use crate::semantics::memory::{Memory, Span};
use crate::term::{FALSE, Input, TRUE, Term};
use crate::value::{Scalar, origin};
use crate::world::block;
use gepard_ir::ModRef;

/// The slot of the powers that a callee has as a whole.
const WHOLE: u32 = u32::MAX;

/// A pointer that a callee has where `is_held` holds: an argument, or a copy that it can find.
#[derive(Clone, Copy, Debug)]
pub struct Held {
    /// Its number among the inputs.
    pub slot: u32,
    pub argument: Option<usize>,
    /// Resolved.
    pub pointer: Scalar,
    pub is_held: Term,
    pub powers: Powers,
}

impl Held {
    /// The ranges that a callee with this contract writes through the pointer before it reads them.
    pub fn initialized(&self, memory: &Memory, contract: &Contract) -> impl Iterator<Item = Span> + use<> {
        let ranges = self.argument.iter().flat_map(|&index| &contract.params[index].initializes);
        let span = |&(low, high): &(i64, i64)| Span {
            applies: memory.g().not(self.pointer.poison),
            at: memory.shifted(self.pointer.into(), low as u64),
            size: memory.world.word(high.wrapping_sub(low) as u64),
        };
        ranges.map(span).collect::<Vec<_>>().into_iter()
    }
}

pub struct Conduct<'c> {
    pub token: Term,
    pub contract: &'c Contract,
    pub held: Vec<Held>,
    pub is_result_used: bool,
    /// Its result is used, and has room for an address as a number.
    pub returns_address: bool,
}

impl Conduct<'_> {
    fn tries(&self, memory: &Memory, slot: u32, power: Powers) -> Term {
        memory.world.input(Input::CallUses { slot, power: power.bits() }, 1, &[self.token])
    }

    /// Whether the callee uses the power, if it has it.
    fn attempts(&self, memory: &Memory, power: Powers) -> Term {
        let g = memory.g();
        let is_possible = match power {
            Powers::FREE => self.does_any(memory, Powers::WRITES),
            Powers::SYNCHRONIZE => {
                let others = Powers::READS | Powers::WRITES | Powers::CONVERGE;
                g.or(self.does_any(memory, others), self.shares(memory, Powers::ACCESS))
            }
            Powers::STALL => memory.world.input(Input::CallStops, 1, &[self.token]),
            _ => TRUE,
        };
        g.and(is_possible, self.tries(memory, WHOLE, power))
    }

    fn attempts_with(&self, memory: &Memory, held: &Held, power: Powers) -> Term {
        let (g, block) = (memory.g(), held.pointer.block);
        let tries = |power: Powers| self.tries(memory, held.slot, power);
        let can_keep = || {
            let writes = self.held.iter().map(|held| self.does_with(memory, held, Powers::WRITE));
            g.any(writes.chain([
                self.does_any(memory, Powers::WRITES),
                self.unwinds(memory),
                g.bool(self.returns_address),
            ]))
        };
        let is_possible = match power {
            // `memory` says nothing of constants, unlike an attribute of the parameter.
            Powers::READ if self.contract.effects.argument.contains(ModRef::READ) => TRUE,
            Powers::READ => g.not(memory.is_declared_constant(block)),
            Powers::WRITE => {
                g.not(g.or(memory.is_constant_global(block), memory.carries(held.pointer, origin::READ_ONLY)))
            }
            Powers::FREE => g.and(memory.is_heap(block), self.does_with(memory, held, Powers::WRITE)),
            Powers::SEE_NULL | Powers::SEE_ADDRESS => {
                g.any([g.bool(self.is_result_used), self.stops(memory), can_keep()])
            }
            Powers::KEEP_TO_READ => can_keep(),
            Powers::KEEP_TO_WRITE => {
                g.all([tries(Powers::KEEP_TO_READ), can_keep(), g.not(memory.carries(held.pointer, origin::READ_ONLY))])
            }
            _ => g.bool(self.is_result_used),
        };
        // An access or a free through a copy that it found is one of other memory.
        let is_found = held.argument.is_none() && (Powers::ACCESS | Powers::FREE).contains(power);
        let as_a_whole = if is_found { self.attempts(memory, power) } else { TRUE };
        g.all([held.is_held, g.not(memory.is_block(block, block::NONE)), is_possible, as_a_whole, tries(power)])
    }

    pub fn stops(&self, memory: &Memory) -> Term {
        if self.contract.will_return { FALSE } else { memory.world.input(Input::CallStops, 1, &[self.token]) }
    }

    pub fn unwinds(&self, memory: &Memory) -> Term {
        let unwinds = || {
            memory.g().and(memory.world.input(Input::CallUnwinds, 1, &[self.token]), memory.g().not(self.stops(memory)))
        };
        if self.contract.no_unwind { FALSE } else { unwinds() }
    }

    /// Whether it uses one of these powers on an object that other code can reach and change.
    fn shares(&self, memory: &Memory, powers: Powers) -> Term {
        let g = memory.g();
        let is_shared = |block: Term| g.and(memory.has_escaped(block), g.not(memory.is_declared_constant(block)));
        let on_shared = |held: &Held| g.and(is_shared(held.pointer.block), self.does_with(memory, held, powers));
        g.any(self.held.iter().map(on_shared))
    }

    pub fn does_any(&self, memory: &Memory, powers: Powers) -> Term {
        memory.g().any((powers & self.contract.powers()).iter().map(|power| self.attempts(memory, power)))
    }

    pub fn does_with(&self, memory: &Memory, held: &Held, powers: Powers) -> Term {
        memory.g().any((powers & held.powers).iter().map(|power| self.attempts_with(memory, held, power)))
    }

    /// Whether anything that the callee learns gets past the function that called it.
    pub fn leaves_trace(&self, memory: &Memory) -> Term {
        memory.g().any([
            self.does_any(memory, Powers::WRITES),
            self.shares(memory, Powers::WRITE),
            self.unwinds(memory),
        ])
    }

    /// Like `does_any` for one power, but it is taken to be used unless it is at stake. `is_outer` says whether this
    /// is about memory that existed before the run, since the function under test promises nothing of the rest.
    pub fn may(&self, memory: &Memory, power: Powers, is_outer: Term) -> Term {
        if !self.contract.powers().contains(power) {
            return FALSE;
        }
        unless_at_stake(memory, |stake| stake.whole.contains(power), is_outer, || self.attempts(memory, power))
    }

    /// Like `may`, where the promises of its callers need not be exploited.
    pub fn may_if_disputed(&self, memory: &Memory, power: Powers) -> Term {
        let is_disputed = memory.world.pair.stakes.disputed.whole.contains(power);
        if is_disputed { self.does_any(memory, power) } else { memory.g().bool(self.contract.powers().contains(power)) }
    }

    pub fn may_with(&self, memory: &Memory, held: &Held, power: Powers) -> Term {
        if !held.powers.contains(power) {
            return FALSE;
        }
        let (g, is_outer) = (memory.g(), memory.outer(held.pointer.block));
        let attempts = || self.attempts_with(memory, held, power);
        let changes = Powers::WRITE | Powers::FREE | Powers::KEEP_TO_WRITE | Powers::RETURN_TO_WRITE;
        let is_barred = if changes.contains(power) { memory.carries(held.pointer, origin::READ_ONLY) } else { FALSE };
        let used = unless_at_stake(memory, |stake| stake.pointers.contains(power), is_outer, attempts);
        g.all([held.is_held, g.not(is_barred), used])
    }

    /// Holds the callee to those attributes of its call on which the pair's calls differ.
    pub fn check_disputed(&self, cx: &mut Context, memory: &Memory) {
        let (g, disputed) = (cx.g, cx.world.pair.stakes.disputed);
        let whole = (disputed.whole - self.contract.powers()).iter().map(|power| self.attempts(memory, power));
        let over_arguments = self.held.iter().filter(|held| held.argument.is_some()).flat_map(|held| {
            (disputed.pointers - held.powers).iter().map(move |power| self.attempts_with(memory, held, power))
        });
        cx.ub(g.any(whole.chain(over_arguments)), "the callee does what an attribute of the call rules out");
    }
}

fn unless_at_stake(memory: &Memory, has: impl Fn(Stake) -> bool, is_outer: Term, used: impl Fn() -> Term) -> Term {
    let (g, stakes) = (memory.g(), &memory.world.pair.stakes);
    match if has(stakes.disputed | stakes.by_followed) { TRUE } else { g.and(g.bool(has(stakes.by_root)), is_outer) } {
        FALSE => TRUE,
        is_at_stake => g.implies(is_at_stake, used()),
    }
}
