//! The few intrinsics that it knows.

use super::{Floats, Machine, Manner};
use crate::memory::{Byte, MAX_SIZE, Storage};
use crate::outcome::Label;
use crate::promises::Loan;
use crate::value::{Kind, Scalar, Step, Stop, Value, cannot_say_if, undefined_if};
use gepard_ir::{self as ir, Attribute, AttributeKind, Call, ConstKind, Global, Inst, Intrinsic, Type};

impl Machine<'_> {
    pub(super) fn intrinsic(&mut self, callee: &Global, inst: &Inst, arguments: &[Value]) -> Step<Value> {
        use Intrinsic::*;
        let (name, types) = (Intrinsic::stem(&callee.name).unwrap_or_default(), &self.module.types);
        let first = callee.function().and_then(|it| it.params.first()).map_or(inst.ty, |it| it.ty);
        if let Type::Float(kind) = types[inst.ty] {
            cannot_say_if(first != inst.ty, "an intrinsic")?;
            return self.float_function(name, Floats { kind, flags: inst.op.flags() }, arguments);
        }
        let is_plain = [inst.ty, first].iter().all(|&ty| matches!(types[ty], Type::Void | Type::Int(_) | Type::Ptr(_)));
        let intrinsic = match callee.intrinsic() {
            Some(intrinsic) if is_plain && !matches!(intrinsic, VScale | PExt | PDep | SMin | SMax | UMin | UMax) => {
                intrinsic
            }
            _ => return self.vector_intrinsic(name, inst, first, arguments),
        };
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

    pub(super) fn assume_bundles(&mut self, callee: &Global, call: &Call, mut operands: &[Value]) -> Step {
        for bundle in &call.bundles {
            let own = operands.split_off(..bundle.operand_count as usize).unwrap_or_default();
            let number = own.get(1).map(|it| self.known(it.scalar()?)).transpose()?.map(|it| it.bits);
            let claim = match (bundle.tag.as_str(), number, own.len()) {
                _ if callee.intrinsic() != Some(Intrinsic::Assume) => None,
                ("nonnull", None, 1) => Some(Attribute::Flag(AttributeKind::NonNull)),
                ("noundef", None, 1) => Some(Attribute::Flag(AttributeKind::NoUndef)),
                ("align", Some(align), 2) if align.is_power_of_two() => {
                    Some(Attribute::Int(AttributeKind::Align, align))
                }
                ("dereferenceable", Some(size), 2) => Some(Attribute::Int(AttributeKind::Dereferenceable, size)),
                _ => None,
            };
            let claim = claim.ok_or(Stop::CannotSay("an operand bundle"))?;
            cannot_say_if(!own[0].is_well_defined() && bundle.tag != "noundef", "an assumption about poison")?;
            let held = self.hold_to_attributes(own[0].clone(), [claim].iter())?;
            undefined_if(!held.is_well_defined(), "a false assumption")?;
        }
        Ok(())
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
