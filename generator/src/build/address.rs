//! Address arithmetic that is never dereferenced, so any index and any flag will do.

use super::emit::NO_FLAGS;
use super::{Builder, Kind, Ty, Val};
use crate::features::Trait;
use gepard_ir::{BinaryOp, CastOp, Feature, Flags, Op, Type};

impl Builder<'_> {
    /// A pointer whose operands have about `size` instructions.
    pub(super) fn address(&mut self, size: u32) -> Val {
        if self.features.has(Trait::Punning) && self.dice.chance(25) {
            let number = self.int_from_pointer(self.address_type(), size.saturating_sub(1));
            let number = if self.dice.chance(60) { self.value_from(number) } else { number };
            return self.cast(CastOp::IntToPtr, number, Ty::PTR);
        }
        let for_index = if self.dice.chance(50) { self.dice.between(0, size.min(3)) } else { 0 };
        let base = self.value(Ty::PTR, size - for_index);
        if self.dice.chance(3) {
            let mask = self.int(self.index_type(), -1 << self.dice.between(1, 4));
            return self.intrinsic("ptrmask", Ty::PTR, &[Ty::PTR, mask.ty], &[base, mask]);
        }
        self.stepped_address(base, for_index)
    }

    /// A GEP from `base`. Offsets are few and small, so that different spellings often meet at one address.
    pub(super) fn stepped_address(&mut self, base: Val, size: u32) -> Val {
        if size == 0 && !self.features.has(Trait::Offsets) && self.dice.chance(45) {
            let offset = self.dice.pick(&[4, 8, 4, 1, 2, 12, 16, 0, -4, -1, -8]);
            return self.spell_offset(base, offset, None);
        }
        let source = if self.dice.chance(25) { Ty::BYTE } else { self.object_type(self.dice.below(3)) };
        let has_members = matches!(source.kind, Kind::Aggregate(_));
        let first = if has_members && self.dice.chance(45) { self.int(self.index_type(), 0) } else { self.index(size) };
        let mut operands = vec![base, first];
        let mut inner = source;
        while let Kind::Aggregate(id) = inner.kind
            && (operands.len() == 2 || self.dice.chance(75))
        {
            let members = self.members(inner);
            let member = self.dice.below(members.len() as u32);
            let is_array = matches!(self.module.types[id], Type::Array { .. });
            operands.push(if is_array { self.index(0) } else { self.int(Ty::int(32), member.into()) });
            inner = members[member as usize].1;
        }
        self.gep(source, &operands, None)
    }

    /// A GEP with the given flags, or random ones.
    pub(super) fn gep(&mut self, source: Ty, operands: &[Val], flags: Option<Flags>) -> Val {
        let op = Op::Gep { source: self.intern(source), flags: flags.unwrap_or(NO_FLAGS), in_range: None };
        let ty = operands[0].ty;
        if flags.is_some() { self.emit(op, ty, operands) } else { self.flagged(op, ty, operands) }
    }

    /// Mostly the layout's own index type; otherwise a narrower or a wider one.
    pub(super) fn some_index_type(&self) -> Ty {
        match self.dice.below(10) {
            0..=6 => self.index_type(),
            7 | 8 => Ty::int(self.width().max(8)),
            _ => Ty::int(self.dice.pick(&[64, 32, 8, 128])),
        }
    }

    fn index(&mut self, size: u32) -> Val {
        let ty = self.some_index_type();
        if self.dice.chance(if self.features.has(Trait::Offsets) { 70 } else { 10 }) {
            let narrow = if self.dice.chance(50) { ty } else { Ty::int(self.width()) };
            let start = self.value(narrow, size.saturating_sub(1));
            let op = self.dice.pick(&[BinaryOp::Add, BinaryOp::Add, BinaryOp::Add, BinaryOp::Sub, BinaryOp::Or]);
            let number = if self.dice.chance(70) { self.dice.between(1, 5).into() } else { self.number(narrow.bits()) };
            let sum = self.binary_with(op, start, number);
            return self.resize(sum, ty, self.extension());
        }
        match self.dice.below(10) {
            0..=2 if size == 0 => self.int(ty, self.dice.pick(&[1, 0, 2, -1, 3, -2])),
            3 if size == 0 => self.constant(ty),
            0..=3 => self.int_cast(ty, size - 1),
            _ => self.value(ty, size),
        }
    }

    /// One of the many ways to add `offset` bytes to `base`.
    pub(super) fn spell_offset(&mut self, base: Val, offset: i64, flags: Option<Flags>) -> Val {
        let source = match self.dice.below(10) {
            0..=2 => Ty::BYTE,
            3..=5 => self.stored_type(),
            _ => self.object_type(2),
        };
        let index_type = if offset.abs() < 128 { self.some_index_type() } else { self.index_type() };
        let stride = self.stride(source) as i64;
        let mut operands = vec![base, self.int(index_type, offset.div_euclid(stride).into())];
        let (mut inner, mut rest) = (source, offset.rem_euclid(stride) as u64);
        while let Kind::Aggregate(id) = inner.kind
            && (rest > 0 || self.dice.chance(60))
        {
            let members = self.members(inner);
            let member = members.iter().rposition(|&(start, _)| start <= rest).unwrap_or(0);
            let is_array = matches!(self.module.types[id], Type::Array { .. });
            operands.push(self.int(if is_array { index_type } else { Ty::int(32) }, member as i128));
            (inner, rest) = (members[member].1, rest - members[member].0);
        }
        // A negative first index steps further back than `offset`, perhaps out of the object.
        let overshoots = flags.is_some() && offset < 0 && offset % stride != 0;
        if rest > 0 || overshoots {
            let bytes = self.int(index_type, offset.into());
            return self.gep(Ty::BYTE, &[base, bytes], flags);
        }
        self.gep(source, &operands, flags)
    }

    /// An address, the distance between two, or how they compare.
    pub(super) fn int_from_pointer(&mut self, ty: Ty, size: u32) -> Val {
        if ty.bits() == 1 || size >= 2 && self.dice.chance(35) {
            let (left, right) = self.pair(Ty::PTR, size);
            let outcome = self.compare(left, right);
            return self.resize(outcome, ty, self.extension());
        }
        let exact = if self.dice.chance(60) { self.address_type() } else { ty };
        let number = if size >= 2 && self.dice.chance(70) {
            let (left, right) = self.pair(Ty::PTR, size - 1);
            let (left, right) = (self.cast(CastOp::PtrToInt, left, exact), self.cast(CastOp::PtrToInt, right, exact));
            self.binary(BinaryOp::Sub, left, right)
        } else {
            let pointer = self.value(Ty::PTR, size);
            if self.version.has(Feature::PtrToAddr) && self.dice.chance(10) {
                self.cast(CastOp::PtrToAddr, pointer, self.index_type())
            } else {
                self.cast(CastOp::PtrToInt, pointer, exact)
            }
        };
        self.resize(number, ty, self.extension())
    }
}
