//! An unknown callee may do anything that its own contract allows, and so break the promises of its callers.

use super::{Ban, Promises};
use crate::semantics::attributes::contract::{Breach, Contract, Passed};
use crate::semantics::context::Context;
use crate::semantics::memory::Memory;
use crate::term::{FALSE, Input, Term};
use crate::world::block;
use gepard_ir::ModRef;

impl Promises<'_> {
    pub fn check_callee(
        &mut self,
        cx: &mut Context,
        memory: &Memory,
        token: Term,
        callee: &Contract,
        passed: &[Passed],
    ) {
        let g = cx.g;
        let breaches = [
            (Breach::Reads, self.may_be_broken_by_access(memory, callee, passed, ModRef::READ)),
            (Breach::Writes, self.may_be_broken_by_access(memory, callee, passed, ModRef::WRITE)),
            (Breach::Frees, self.may_be_broken_by_free(memory, callee, passed)),
            (Breach::Captures, self.may_be_broken_by_capture(memory, callee, passed)),
        ];
        for (breach, possible) in breaches.into_iter().filter(|&(_, possible)| possible != FALSE) {
            let breaks = cx.world.input(Input::CallBreaks(breach as u8), 1, &[token]);
            cx.ub(g.and(possible, breaks), "the callee does what an attribute of its caller rules out");
        }
        for param in self.params_mut().filter(|param| !param.awaited.is_empty()) {
            let is_passed = g.any(passed.iter().map(|it| memory.carries(it.pointer, param.mark)));
            for byte in &mut param.awaited {
                byte.is_written = g.or(byte.is_written, g.and(cx.guard(), is_passed));
            }
        }
    }

    fn may_be_broken_by_access(&self, memory: &Memory, callee: &Contract, passed: &[Passed], access: ModRef) -> Term {
        let (g, theirs) = (memory.g(), callee.effects);
        let exceeds = |may: ModRef, allowed: ModRef| may.contains(access) && !allowed.contains(access);
        let elsewhere = self.running.iter().map(|promise| promise.contract.effects).any(|own| {
            exceeds(theirs.inaccessible, own.inaccessible)
                || exceeds(theirs.other, own.other)
                || exceeds(theirs.errno, own.errno | own.other)
        });
        let used = passed.iter().filter(|it| callee.access_through(it.index).contains(access));
        used.fold(g.bool(elsewhere), |possible, &Passed { pointer, .. }| {
            let Ban { forbidden, write_only } = self.ban(memory, pointer, access);
            let harmless = g.or(memory.is_constant_global(pointer.block), memory.is_block(pointer.block, block::NONE));
            g.or(possible, g.and(g.or(forbidden, write_only), g.not(harmless)))
        })
    }

    fn may_be_broken_by_free(&self, memory: &Memory, callee: &Contract, passed: &[Passed]) -> Term {
        let g = memory.g();
        let frees_any = !callee.no_free && callee.has_side_effects();
        let mut possible = g.bool(frees_any && self.running.iter().any(|promise| promise.contract.no_free));
        for argument in passed.iter().filter(|it| callee.may_free(it.index)) {
            for param in self.params().filter(|param| param.contract.no_free) {
                possible = g.or(possible, memory.carries(argument.pointer, param.mark));
            }
        }
        possible
    }

    fn may_be_broken_by_capture(&self, memory: &Memory, callee: &Contract, passed: &[Passed]) -> Term {
        let (g, mut possible) = (memory.g(), FALSE);
        let can_keep = callee.has_side_effects() || callee.effects.argument.contains(ModRef::WRITE);
        for argument in passed.iter().filter(|_| can_keep) {
            let captured = callee.params[argument.index].captures;
            for param in self.params().filter(|param| !param.contract.captures.contains(captured)) {
                possible = g.or(possible, memory.carries(argument.pointer, param.mark));
            }
        }
        possible
    }
}
