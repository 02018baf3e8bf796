//! The few intrinsics that it knows.

use super::{Machine, Manner};
use crate::memory::{Byte, MAX_SIZE, Storage};
use crate::outcome::Label;
use crate::promises::Loan;
use crate::value::{Kind, Scalar, Step, Stop, Value, cannot_say_if, undefined_if};
use gepard_ir::{self as ir, ConstKind, Inst, Intrinsic};

impl Machine<'_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, inst: &Inst, arguments: &[Value]) -> Step<Value> {
        use Intrinsic::*;
        let arguments: Vec<_> = arguments.iter().map(Value::scalar).collect::<Step<_>>()?;
        match (intrinsic, &arguments[..]) {
            (MemCpy | MemCpyInline | MemMove | MemSet | MemSetInline, &[to, from, length, volatile]) => {
                let length = length.demand("an undefined length")?;
                let manner = Manner { volatile: volatile.bits == 1, atomic: false };
                if manner.volatile {
                    // LLVM declares these with `captures(none)`.
                    let [to, from] = [to, from].map(|pointer| self.as_the_caller_has_it(pointer));
                    self.volatile(
                        Label::VolatileTransfer,
                        to,
                        &[self.place_of(from), Scalar::new(Kind::WORD, length)],
                    )?;
                }
                if length > 0 {
                    self.transfer(intrinsic, [to, from], length, manner)?;
                }
            }
            (LifetimeStart | LifetimeEnd, &[.., pointer]) => self.mark_lifetime(intrinsic, pointer)?,
            (Assume, &[condition]) => {
                undefined_if(condition.demand("an undefined assumption")? == 0, "a false assumption")?;
            }
            (Expect | ThreadLocalAddress, &[value, ..]) => return Ok(value.into()),
            (IsConstant, _) => {
                let is_number = |id| matches!(self.module.consts[id].kind, ConstKind::Int(_));
                let is_literal = matches!(inst.operands[1], ir::Value::Const(id) if is_number(id));
                return Ok(
                    if is_literal { Scalar::new(Kind::BIT, 1) } else { self.settle(Scalar::undef(Kind::BIT)) }.into()
                );
            }
            (DoNothing, _) => {}
            _ => return Err(Stop::CannotSay("an intrinsic")),
        }
        Ok(Value::VOID)
    }

    /// For `memset`, `from` is the byte.
    fn transfer(&mut self, intrinsic: Intrinsic, [to, from]: [Scalar; 2], length: u64, manner: Manner) -> Step {
        cannot_say_if(length > MAX_SIZE, "a long transfer")?;
        if from.kind != Kind::Pointer {
            return self.write(to, &vec![Byte::number(from); length as usize], manner);
        }
        // LLVM declares `memcpy` with `noalias` and allows equal pointers, so this may be no access at all.
        if to.is_well_defined() && from.is_well_defined() && to.bits == from.bits && !self.is_source() {
            let initializes = |loan: &Loan| loan.claims.has(ir::AttributeKind::Initializes);
            let is_write_only =
                self.frames.iter().any(|it| [it.effects.argument, it.effects.other].contains(&ir::ModRef::WRITE));
            let awaits_write = is_write_only || self.loans.iter().any(initializes);
            return cannot_say_if(awaits_write, "a copy onto itself where a write is awaited");
        }
        let bytes = self.read(from, length, manner)?;
        let distance = to.demand("an access through undef or poison")?.abs_diff(from.bits);
        undefined_if(intrinsic != Intrinsic::MemMove && (1..length).contains(&distance), "memcpy overlaps")?;
        self.write(to, &bytes, manner)
    }

    fn mark_lifetime(&mut self, marker: Intrinsic, pointer: Scalar) -> Step {
        if pointer.poison {
            return Ok(());
        }
        let object = pointer.origin.object.map(|index| &mut self.objects[index]);
        let object = object.filter(|it| it.storage == Storage::Alloca && it.base == pointer.bits);
        let object = object.ok_or(Stop::CannotSay("a lifetime of what is no alloca"))?;
        object.is_alive = marker == Intrinsic::LifetimeStart;
        object.cells.iter_mut().for_each(|cell| cell.byte = Byte::undef());
        self.changes += 1;
        Ok(())
    }
}
