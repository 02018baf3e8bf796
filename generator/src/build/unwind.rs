//! Exceptions: calls that become invokes, and their landing pads.

use super::{Builder, Ty, Val};
use crate::features::Trait;
use gepard_ir::{ConstId, ConstKind, Flags, Function, Global, GlobalKind, Op};

const PERSONALITY: &str = "__gxx_personality_v0";

impl Builder<'_> {
    /// Now and then turns the call that was just made into an invoke, whose pad cleans up and resumes, returns, or
    /// goes on with another value. Returns the value from then on.
    pub(super) fn perhaps_invoked(&mut self, result: Val) -> Val {
        let has_room = self.instruction_count() < self.features.size * 2;
        if !(self.features.has(Trait::Exceptions) && has_room && self.dice.chance(55)) {
            return result;
        }
        let Some(mut call) = self.call_site(result).cloned().map(Box::new) else { return result };
        call.flags = Flags::empty();
        let (from, normal, unwind) = (self.block, self.new_block(), self.new_block());
        self.function.personality = Some(self.personality());
        if let Some(inst) = self.definition_mut(result) {
            inst.op = Op::Invoke { call, normal, unwind };
        }
        // The result exists only on the normal edge.
        self.scope.values.retain(|value| *value != result);
        self.enter(unwind);
        let rejoined = self.scoped(|this| this.landing_pad(result.ty));
        if rejoined.is_some() {
            self.jump(normal);
        }
        let pad_end = self.block;
        self.enter(normal);
        match rejoined.filter(|_| result.ty != Ty::VOID) {
            Some(other) => self.phi(&[(from, result), (pad_end, other)]),
            None => {
                self.scope.values.extend(Some(result).filter(|result| result.ty != Ty::VOID));
                result
            }
        }
    }

    /// If the pad goes on, returns what stands for the call's result.
    fn landing_pad(&mut self, ty: Ty) -> Option<Val> {
        let (catches, exception_type) = (self.dice.chance(50), self.struct_of(&[Ty::PTR, Ty::int(32)], false));
        let clauses = if catches { vec![self.of_kind(Ty::PTR, ConstKind::Zero)] } else { Vec::new() };
        let op = Op::LandingPad { cleanup: !catches, filters: vec![false; clauses.len()] };
        let exception = self.emit(op, exception_type, &clauses);
        self.scope.values.pop();
        self.scope.guards += 1;
        if self.dice.chance(50) {
            self.store_somewhere(0);
        }
        match (catches, self.dice.chance(60)) {
            (true, true) if ty == Ty::VOID => return Some(exception),
            (true, true) => return Some(self.value_or_constant(ty, 0)),
            (true, false) => self.return_any(),
            (false, _) => _ = self.emit(Op::Resume, Ty::VOID, &[exception]),
        }
        None
    }

    fn personality(&mut self) -> ConstId {
        let id = self.module.find_global(PERSONALITY).unwrap_or_else(|| {
            let function = Function { variadic: true, ..Function::new(self.intern(Ty::int(32)), []) };
            self.module.add_global(Global::new(PERSONALITY, GlobalKind::Function(Box::new(function))))
        });
        self.constant_id(Ty::PTR, ConstKind::Global(id))
    }
}
