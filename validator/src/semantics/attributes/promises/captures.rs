//! What becomes of a parameter's address and provenance (LangRef, "Pointer Capture").

use super::{Marked, Promise, Promises, exploited, is_slot_among};
use crate::contract::Powers;
use crate::semantics::context::Context;
use crate::semantics::memory::{Memory, Storage};
use crate::semantics::plan::Instruction;
use crate::term::{Choice, FALSE, Input, Key, Site, Symbol, Term};
use crate::value::{Scalar, origin};
use crate::world::block;
use crate::{Approximation, Side};
use gepard_ir::{AttributeKind as A, Captured, CastOp, Op};

impl Promises<'_> {
    /// The current instruction sees this much of an address. Returns where only the target promises not to capture
    /// that: it must then behave alike whatever it sees. If the source promises the same, it does so already.
    pub fn note_inspection(&self, cx: &mut Context, memory: &Memory, pointer: Scalar, seen: Powers) -> Term {
        let mut is_secret = FALSE;
        for param in self.params() {
            let is_hidden = !Powers::of_captures(param.contract.captures, Powers::SEE_NULL).contains(seen);
            match (memory.carries(pointer, param.mark), param.secret) {
                (FALSE, _) => {}
                (based, Some(secret)) if secret.contains(seen) => is_secret = cx.g.or(is_secret, based),
                (based, None) if is_hidden => {
                    cx.unmodelled(param.key.then(seen.bits().into()), Approximation::UncapturedAddress);
                    cx.doubt(cx.g.and(based, cx.g.bool(cx.side == Side::Source)), Approximation::UncapturedAddress);
                }
                _ => {}
            }
        }
        // What a pass adds, such as a check for overlap, decides only between ways to do the same.
        cx.doubt(cx.g.and(is_secret, cx.g.bool(cx.world.pair.adds_inspections)), Approximation::UncapturedAddress);
        is_secret
    }

    /// Like `note_inspection`, where it is not followed what becomes of the address.
    pub fn note_use_of_address(&self, cx: &mut Context, memory: &Memory, pointer: Scalar) {
        if self.note_inspection(cx, memory, pointer, Powers::SEE_ADDRESS) != FALSE {
            cx.unmodelled(Key::of("root"), Approximation::UncapturedAddress);
        }
    }

    /// Whether the pointer is null only if the parameter that it is based on is.
    pub fn is_null_with_base(&self, memory: &Memory, pointer: Scalar) -> Term {
        let g = memory.g();
        let is_inside = g.ule(pointer.bits, memory.size(pointer.block));
        let is_base =
            |param: &Marked| g.and(memory.carries(pointer, param.mark), g.eq(param.pointer.bits, pointer.bits));
        g.any(self.params().map(is_base).chain([is_inside, memory.world.may_hold_undef(&[pointer])]))
    }

    /// Whether both pointers are based on one parameter, so that their distance tells nothing of its address.
    pub fn have_one_base(&self, memory: &Memory, [a, b]: [Scalar; 2]) -> Term {
        let g = memory.g();
        let own = self.params().filter(|param| param.contract.is_restricted());
        g.any(own.map(|param| g.and(memory.carries(a, param.mark), memory.carries(b, param.mark))))
    }

    /// The pointer becomes a number.
    pub fn note_numbered(&mut self, cx: &Context, memory: &Memory, pointer: Scalar) {
        for param in self.params_mut() {
            param.is_numbered = cx.g.or(param.is_numbered, cx.here(memory.carries(pointer, param.mark)));
        }
    }

    /// What is added to the number that an instruction makes of the pointer. Each parameter whose address only the target
    /// promises not to capture lies somewhere else, apart from the others.
    pub fn hide_address(
        &self,
        cx: &mut Context,
        memory: &Memory,
        by: Instruction,
        pointer: Scalar,
        width: u32,
    ) -> Term {
        let (g, mut shift) = (cx.g, cx.g.zero(width));
        self.note_inspection(cx, memory, pointer, Powers::SEE_ADDRESS);
        for param in self.params() {
            let (based, Some(secret)) = (memory.carries(pointer, param.mark), param.secret) else { continue };
            if based == FALSE {
                continue;
            }
            if secret.contains(Powers::SEE_ADDRESS) {
                let own = cx.world.choice(cx.side, Choice::Other, Site(param.key.0).named("shift"), 64);
                shift = g.ite(based, g.zext(own, width), shift);
            } else if !(secret - Powers::SEE).is_empty() && gives_provenance(by) && by.may_leak(cx.module) {
                // Other code can make the pointer again.
                cx.gap(Approximation::LeakedAddress);
            }
        }
        shift
    }

    /// Other code gets the pointer, or a number from which it can make it again.
    pub fn note_kept(&mut self, cx: &Context, memory: &Memory, pointer: Scalar) {
        for param in self.params_mut() {
            let based = cx.here(memory.carries(pointer, param.mark));
            (param.kept, param.kept_to_write) = (cx.g.or(param.kept, based), cx.g.or(param.kept_to_write, based));
        }
    }
}

fn gives_provenance(by: Instruction) -> bool {
    matches!(by.inst.op, Op::Cast(CastOp::PtrToInt, _) | Op::Load(_))
}

impl Marked {
    /// Each component that is not `allowed` gets out where the condition holds.
    fn gets_out(&self, cx: &mut Context, condition: Term, allowed: Captured, what: &'static str) {
        for power in (Powers::CAPTURE - Powers::of_captures(allowed, Powers::SEE_NULL)).iter() {
            exploited(cx, condition, self.key.then(power.bits().into()), what);
        }
    }

    /// `handed` is what the function returns.
    pub(super) fn check_no_copy_is_left(
        &self,
        cx: &mut Context,
        memory: &Memory,
        promise: &Promise,
        handed: &[Scalar],
    ) {
        let (g, what) = (cx.g, "a pointer that may not be captured is left in memory");
        if self.contract.captures == Captured::all() {
            return;
        }
        let is_open = |holder: Term| {
            let is_handed = handed.iter().filter(|it| it.is_pointer()).map(|it| memory.same_block(it.block, holder));
            let is_known = g.any(is_handed.chain([memory.has_escaped(holder)]));
            let stays =
                g.all([memory.is_storage(holder, Storage::Heap), memory.is_alive(cx.facts(), holder), is_known]);
            let is_own_copy = is_slot_among(memory, holder, promise.first_copy()..promise.first_local);
            g.or(g.and(promise.is_outside(memory, holder), g.not(is_own_copy)), stays)
        };
        let is_left = memory.holds_copy(cx.facts(), self.mark, is_open);
        let is_left_as_poison =
            if cx.side == Side::Source { memory.holds_poisoned_copy(cx.facts(), self.mark, is_open) } else { FALSE };
        let hides_address = !self.contract.captures.contains(Captured::ADDRESS);
        let is_left_in_part = if hides_address { memory.holds_fragment(cx.facts(), self.mark, is_open) } else { FALSE };
        cx.doubt(is_left_as_poison, Approximation::RefinedPointer);
        // A copy that a callee left may be only for reading, which its bytes do not tell.
        if self.contract.captures.contains(Captured::READ_PROVENANCE) {
            cx.doubt(g.all([is_left, self.kept, g.not(self.kept_to_write)]), Approximation::UncapturedAddress);
        }
        match self.secret {
            Some(_) => self.gets_out(cx, is_left, self.contract.captures, what),
            None if self.contract.captures.is_empty() => cx.ub(is_left, what),
            // The copy may stay, and it is not followed which of its uses are then ruled out.
            None if cx.here(is_left) != FALSE => {
                cx.doubt(is_left, Approximation::UncapturedAddress);
                cx.unmodelled(
                    self.key.named(&format!("{:?}", self.contract.captures)),
                    Approximation::UncapturedAddress,
                );
            }
            None => {}
        }
        self.gets_out(cx, is_left_in_part, self.contract.captures | Captured::PROVENANCE, what);
    }

    pub(super) fn check_not_thrown(&self, cx: &mut Context, memory: &Memory, thrown: &[(Term, Scalar)]) {
        let (g, what) = (cx.g, "a pointer that may not be captured is thrown");
        for &(guard, object) in thrown {
            let based = memory.carries(object, self.mark);
            // What a callee does with the pointer is checked at its call.
            let is_lent = |term: &Term| matches!(g.symbol(*term), Some(Symbol::Input(Input::CallDerives(_))));
            if !g.cone(&[based]).iter().any(is_lent) {
                self.gets_out(cx, g.and(guard, based), self.contract.captures, what);
            }
        }
    }

    /// What is left of a returned pointer that may be based on the parameter.
    pub(super) fn as_returned(&self, cx: &mut Context, memory: &Memory, promise: &Promise, pointer: Scalar) -> Scalar {
        let (g, based, allowed) = (cx.g, memory.carries(pointer, self.mark), self.contract.captures_in_result);
        if cx.side == Side::Source && allowed != Captured::all() {
            // The target may return the parameter in the place of poison.
            cx.doubt(pointer.poison, Approximation::RefinedPointer);
        }
        if self.secret.is_some() {
            let is_returned = g.and(based, g.not(pointer.poison));
            self.gets_out(cx, is_returned, allowed, "a pointer that may not be captured is returned");
            // The caller gets no provenance, so whether the result is dereferenceable is open.
            let claims = &promise.function.ret_attributes;
            if is_returned != FALSE && !allowed.contains(Captured::READ_PROVENANCE) {
                for claim in [A::Dereferenceable, A::DereferenceableOrNull].into_iter().filter_map(|it| claims.get(it))
                {
                    cx.unmodelled(Key::of(&format!("{claim:?}")), Approximation::ReturnedUncaptured);
                }
            }
            return pointer;
        }
        if !allowed.contains(Captured::ADDRESS) {
            // That may as well be UB, which LLVM relies on when it infers `noundef`.
            if cx.side == Side::Source {
                cx.doubt(based, Approximation::ReturnedUncaptured);
            }
            return pointer.or_poison(g, based);
        }
        if !allowed.contains(Captured::READ_PROVENANCE) {
            let bare = cx.world.pointer(block::NONE, memory.address(pointer), pointer.poison);
            return Scalar::select(g, based, bare, pointer);
        }
        memory.marked_where(g.and(based, g.bool(allowed != Captured::all())), pointer, origin::READ_ONLY)
    }
}
