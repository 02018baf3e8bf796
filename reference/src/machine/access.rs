//! Loads, stores and atomic operations.

use super::Machine;
use crate::dice::scramble;
use crate::memory::{Byte, MAX_SIZE, Part, Stored};
use crate::outcome::Label;
use crate::promises::Touch;
use crate::value::{Kind, Origin, Scalar, Step, Stop, Value, cannot_say_if, undefined_if};
use gepard_ir::{
    Access, AtomicOp, AtomicOrdering, BinaryOp, Feature, Flags, Function, Inst, IntPredicate, MetadataKind, ModRef, Op,
    TypeId,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Manner {
    pub volatile: bool,
    pub atomic: bool,
}

impl Manner {
    pub const PLAIN: Self = Self { volatile: false, atomic: false };

    fn of(access: &Access) -> Self {
        Self { volatile: access.volatile, atomic: access.atomic.is_some() }
    }

    /// A volatile access may use an address that belongs to no object.
    fn reaches_device(self, pointer: Scalar) -> bool {
        self.volatile && pointer.is_well_defined() && pointer.origin.object.is_none() && pointer.bits < MAX_SIZE
    }
}

impl Machine<'_> {
    /// The object that holds these bytes, which may be dead if it is on the stack.
    pub(crate) fn reach(&self, pointer: Scalar, length: u64, touch: Touch) -> Step<usize> {
        let address = pointer.demand("an access through undef or poison")?;
        let Some(index) = pointer.origin.object else {
            cannot_say_if(address != 0, "an access through a number")?;
            return Err(Stop::Undefined("an access through null"));
        };
        let object = &self.objects[index];
        undefined_if(!object.contains(address, length), "an access out of bounds")?;
        let is_dead_slot = touch == Touch::Read && object.is_on_stack() && !self.is_source();
        undefined_if(!object.is_alive && !is_dead_slot, "an access to a dead object")?;
        undefined_if(touch != Touch::Read && !object.is_writable(), "a write to read-only memory")?;
        self.check_captured_provenance(pointer, touch)?;
        Ok(index)
    }

    pub(crate) fn read(&mut self, pointer: Scalar, length: u64, manner: Manner) -> Step<Vec<Byte>> {
        if manner.reaches_device(pointer) {
            self.doubtful_if(pointer.origin.loans != 0, "a load from a device through a restricted parameter")?;
            let noise = scramble(self.context.seed ^ self.events.len() as u64);
            return Ok(vec![Byte::number(Scalar::new(Kind::BYTE, noise)); length.min(MAX_SIZE) as usize]);
        }
        let index = self.reach(pointer, length, Touch::Read)?;
        let mut bytes = Vec::with_capacity(length as usize);
        for at in (0..length).map(|offset| pointer.plus(offset)) {
            let is_visible = self.admit(at, Touch::Read, manner)? && self.objects[index].is_alive;
            bytes.push(if is_visible { self.objects[index].cell(at.bits).byte } else { Byte::poison() });
        }
        Ok(bytes)
    }

    pub(crate) fn write(&mut self, pointer: Scalar, bytes: &[Byte], manner: Manner) -> Step {
        if manner.reaches_device(pointer) {
            return cannot_say_if(pointer.origin.loans != 0, "a store to a device through a restricted parameter");
        }
        let index = self.reach(pointer, bytes.len() as u64, Touch::Write)?;
        let (is_source, is_in_call) = (self.is_source(), !self.frames.is_empty());
        for (offset, &byte) in (0..).zip(bytes) {
            let at = pointer.plus(offset);
            self.admit(at, Touch::Write, manner)?;
            self.let_escape(byte.value, Some(index))?;
            let cell = self.objects[index].cell(at.bits);
            let (old, new) = (cell.byte.value, byte.value);
            cell.has_changed |= is_source || old.is_well_defined() && new.is_well_defined() && old.bits != new.bits;
            undefined_if(cell.is_invariant && cell.has_changed, "invariant memory changes")?;
            if is_in_call {
                cell.stored = cell.stored.max(if manner.atomic { Stored::Atomically } else { Stored::Plainly });
            }
            self.changes += u64::from(cell.byte != byte);
            cell.byte = byte;
        }
        Ok(())
    }

    /// Checks a store that leaves no new contents: that of `writable`, or a deallocation.
    pub(crate) fn claim_bytes(&mut self, pointer: Scalar, length: u64, touch: Touch) -> Step {
        let index = self.reach(pointer, length, touch)?;
        for at in (0..length).map(|offset| pointer.plus(offset)) {
            self.admit(at, touch, Manner::PLAIN)?;
            if !self.frames.is_empty() {
                self.objects[index].cell(at.bits).stored = Stored::Plainly;
            }
        }
        Ok(())
    }

    /// The LangRef does not say what a load of another type than was stored gives, or what provenance it has.
    pub(crate) fn decode(&self, kind: Kind, bytes: &[Byte]) -> Scalar {
        if let (Kind::Raw(_), [byte]) = (kind, bytes) {
            return Scalar { kind: Kind::Raw(byte.part), ..byte.value };
        }
        let scalar = Byte::join(kind, bytes);
        if self.program.version.has(Feature::ZeroPadding) && !kind.width().is_multiple_of(8) {
            let last = bytes[bytes.len() - 1].value;
            if (last.bits | if self.is_source() { last.undef } else { 0 }) >> (kind.width() % 8) != 0 {
                return Scalar::poison(kind);
            }
        }
        let is_as_stored = Byte::split(scalar).zip(bytes).all(|(like, byte)| like.part == byte.part);
        let is_whole = bytes.iter().all(|byte| byte.value.origin == scalar.origin);
        if !self.is_source() || is_as_stored && is_whole {
            return scalar;
        }
        let splits_pointer = |byte: &Byte| matches!(byte.part, Part::Pointer(_)) && byte.value.origin.object.is_some();
        Scalar { origin: Origin::default(), ..scalar }
            .poisoned_if(!kind.width().is_multiple_of(8) || bytes.iter().any(splits_pointer))
    }

    /// The bytes that a store writes, with undef for padding. Some take that for poison.
    pub(super) fn encode(&mut self, ty: TypeId, value: &Value) -> Step<Vec<Byte>> {
        let mut bytes =
            vec![if self.is_source() { Byte::poison() } else { Byte::undef() }; self.store_size(ty)? as usize];
        let mut leaves = value.leaves().into_iter();
        Value::build(self.module, ty, &mut |kind, offset| {
            let leaf = leaves.next().ok_or(Stop::CannotSay("a value of another type"))?;
            bytes[offset as usize..].iter_mut().zip(Byte::split(leaf)).for_each(|(slot, byte)| *slot = byte);
            if kind.width() % 8 != 0 && !self.program.version.has(Feature::ZeroPadding) {
                let last = &mut bytes[(offset + kind.size() - 1) as usize].value;
                let spare = self.settle(Scalar::new(Kind::BYTE, 0).blurred(u64::MAX << (kind.width() % 8)));
                *last = Scalar { bits: last.bits | spare.bits, ..*last }.blurred(spare.undef);
            }
            Ok(leaf)
        })?;
        Ok(bytes)
    }

    /// A `bitcast`, which acts as a store and a load.
    pub(super) fn reinterpret(&mut self, value: &Value, from: TypeId, to: TypeId) -> Step<Value> {
        if from == to {
            return Ok(value.clone());
        }
        cannot_say_if(self.store_size(from)? != self.store_size(to)?, "a cast between sizes")?;
        let bytes = self.encode(from, value)?;
        self.decode_all(to, &bytes)
    }

    fn decode_all(&self, ty: TypeId, bytes: &[Byte]) -> Step<Value> {
        Value::build(self.module, ty, &mut |kind, at| {
            Ok(self.decode(kind, &bytes[at as usize..][..kind.size() as usize]))
        })
    }

    fn store_size(&self, ty: TypeId) -> Step<u64> {
        let is_packed =
            self.module.types.int_bits(ty).is_some_and(|bits| bits % 8 != 0) && self.module.types.lanes(ty).is_some();
        cannot_say_if(is_packed, "lanes that share bytes")?;
        let size = self.module.layout.store_size(&self.module.types, ty);
        size.filter(|&size| 0 < size && size <= MAX_SIZE).ok_or(Stop::CannotSay("the size of an access"))
    }

    pub(super) fn access(&mut self, function: &Function, inst: &Inst, operands: &[Value]) -> Step<Value> {
        let type_of = |index: usize| self.module.type_of(function, inst.operands[index]);
        match &inst.op {
            Op::Load(access) => {
                let pointer = operands[0].scalar()?;
                self.announce(access, pointer, inst.ty, None)?;
                if inst.metadata.iter().any(|it| it.kind == MetadataKind::InvariantLoad) {
                    self.mark_invariant(pointer, self.store_size(inst.ty)?)?;
                }
                self.load(pointer, inst.ty, Manner::of(access))
            }
            Op::Store(access) => {
                let (pointer, ty) = (operands[1].scalar()?, type_of(0));
                self.announce(access, pointer, ty, Some(&operands[0]))?;
                self.store(pointer, ty, &operands[0], Manner::of(access)).map(|()| Value::VOID)
            }
            Op::AtomicRmw { operation, access } => {
                let (pointer, ty) = (operands[0].scalar()?, inst.ty);
                self.announce(access, pointer, ty, Some(&operands[1]))?;
                let old = self.load(pointer, ty, Manner::of(access))?;
                let new = self.combine(*operation, old.scalar()?, operands[1].scalar()?)?;
                self.store(pointer, ty, &new.into(), Manner::of(access)).map(|()| old)
            }
            Op::CmpXchg { access, weak: false, .. } => {
                let (pointer, ty) = (operands[0].scalar()?, type_of(1));
                self.announce(access, pointer, ty, Some(&operands[2]))?;
                let old = self.load(pointer, ty, Manner::of(access))?;
                let is_equal = self.compare(IntPredicate::Eq, Flags::empty(), old.scalar()?, operands[1].scalar()?)?;
                cannot_say_if(!is_equal.is_well_defined(), "an exchange on undef or poison")?;
                if is_equal.bits == 1 {
                    self.store(pointer, ty, &operands[2], Manner::of(access))?;
                } else if self.is_source() {
                    self.claim_bytes(pointer, self.store_size(ty)?, Touch::Rewrite)?;
                }
                Ok(Value::Aggregate(vec![old, is_equal.into()]))
            }
            Op::Fence(fence) if fence.sync_scope.is_none() => {
                self.doubtful_if(self.touch_inaccessible(ModRef::all()).is_err(), "a fence under `memory`")?;
                self.synchronize().map(|()| Value::VOID)
            }
            _ => Err(Stop::CannotSay("an atomic operation")),
        }
    }

    fn combine(&mut self, operation: AtomicOp, old: Scalar, operand: Scalar) -> Step<Scalar> {
        let op = match operation {
            AtomicOp::Xchg => return Ok(operand),
            AtomicOp::Add => BinaryOp::Add,
            AtomicOp::Sub => BinaryOp::Sub,
            AtomicOp::And => BinaryOp::And,
            AtomicOp::Or => BinaryOp::Or,
            AtomicOp::Xor => BinaryOp::Xor,
            _ => return Err(Stop::CannotSay("an atomic operation")),
        };
        self.binary(op, Flags::empty(), old, operand)
    }

    pub(super) fn load(&mut self, pointer: Scalar, ty: TypeId, manner: Manner) -> Step<Value> {
        let bytes = self.read(pointer, self.store_size(ty)?, manner)?;
        self.decode_all(ty, &bytes)
    }

    pub(super) fn store(&mut self, pointer: Scalar, ty: TypeId, value: &Value, manner: Manner) -> Step {
        let bytes = self.encode(ty, value)?;
        self.write(pointer, &bytes, manner)
    }

    fn mark_invariant(&mut self, pointer: Scalar, length: u64) -> Step {
        let index = self.reach(pointer, length, Touch::Read)?;
        (0..length).try_for_each(|offset| {
            let cell = self.objects[index].cell(pointer.bits + offset);
            cell.is_invariant = true;
            undefined_if(cell.has_changed, "invariant memory changes")
        })
    }

    /// What an access does besides moving bytes.
    fn announce(&mut self, access: &Access, pointer: Scalar, ty: TypeId, stored: Option<&Value>) -> Step {
        let align = access.align.unwrap_or_else(|| self.module.layout.abi_align(&self.module.types, ty));
        undefined_if(!self.is_aligned(pointer, align), "a misaligned access")?;
        if let Some(atomic) = &access.atomic {
            cannot_say_if(atomic.sync_scope.is_some(), "a scope of synchronization")?;
            self.changes += 1;
            if atomic.ordering > AtomicOrdering::Monotonic {
                self.doubtful_if(self.touch_inaccessible(ModRef::all()).is_err(), "an ordered access under `memory`")?;
                self.synchronize_through(pointer)?;
            }
        }
        if !access.volatile {
            return Ok(());
        }
        let mut details = vec![Scalar::new(Kind::WORD, self.store_size(ty)?)];
        details.extend(stored.iter().flat_map(|value| value.leaves()));
        self.volatile(if stored.is_some() { Label::VolatileStore } else { Label::VolatileLoad }, pointer, &details)
    }

    pub(super) fn volatile(&mut self, label: Label, pointer: Scalar, details: &[Scalar]) -> Step {
        let has_no_bytes = self.reach(pointer, 1, Touch::Read).is_err();
        cannot_say_if(has_no_bytes && pointer.origin.object.is_some(), "a volatile access beside its object")?;
        self.doubtful_if(self.touch_inaccessible(ModRef::all()).is_err(), "a volatile access under `memory`")?;
        if !self.program.version.has(Feature::VolatileOnlyShowsAddress) {
            self.synchronize_through(pointer)?;
        }
        let shown = [self.place_of(pointer)].into_iter().chain(details.iter().copied());
        let shown = shown.map(|it| if it.kind == Kind::Pointer { self.address_of(it) } else { Ok(it) });
        self.emit(label, &shown.collect::<Step<Vec<_>>>()?)
    }

    /// No device sits on the stack, so where a slot lies is not seen, only which of its bytes are accessed.
    pub(super) fn place_of(&self, pointer: Scalar) -> Scalar {
        match self.object_of(pointer).filter(|object| object.is_on_stack()) {
            Some(slot) => Scalar::new(Kind::WORD, pointer.bits.wrapping_sub(slot.base)),
            None => pointer,
        }
    }

    fn synchronize_through(&mut self, pointer: Scalar) -> Step {
        let is_private = self.object_of(pointer).is_some_and(|object| object.floats_at.is_some());
        if is_private && !self.is_source() { Ok(()) } else { self.synchronize() }
    }
}
