//! Pointers that may be dereferenced, and loads and stores through them.
//!
//! A program that is always UB proves nothing, so each such pointer carries how far its object reaches and how it is
//! aligned. Objects are few and accesses stay near their start, so accesses of different types keep overlapping.

use super::emit::NO_FLAGS;
use super::{Builder, Kind, Marks, Ty, Val};
use crate::dialect::{allowed_flags, some_flags};
use crate::features::Trait;
use gepard_ir::{AtomicOrdering, BinaryOp, CastOp, Flags, Op};

/// Constant offsets stay within this many bytes of a known pointer.
const NEAR: u64 = 12;

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub pointer: Val,
    /// One bit for each object that the pointer may be in.
    pub objects: u64,
    /// How many bytes are accessible before the pointer.
    pub before: u64,
    /// How many bytes are accessible from the pointer on.
    pub after: u64,
    pub align: u64,
    pub writable: bool,
    /// Whether the first contents are an input, about which a promise can hold.
    pub external: bool,
    pub marks: Marks,
}

/// The alignment that is left after adding a multiple of `step`.
fn aligned(align: u64, step: u64) -> u64 {
    1 << (align | step).trailing_zeros()
}

impl Builder<'_> {
    pub(super) fn known_places(&self) -> impl Iterator<Item = Place> + Clone {
        self.outer_places.iter().chain(&self.scope.places).copied()
    }

    /// A place that exists already or a new object, with at least `bytes` bytes from its pointer on.
    pub(super) fn base_place(&mut self, bytes: u64, writable: bool, avoided_objects: u64) -> Place {
        let fits = |place: &Place| {
            place.after >= bytes && (place.writable || !writable) && place.objects & avoided_objects == 0
        };
        let another = self.dice.chance([100, 30, 12, 4].get(self.object_count as usize).copied().unwrap_or(0));
        match self.dice.recent(self.known_places().filter(fits)) {
            Some(place) if !another => place,
            _ => self.new_object(bytes, writable),
        }
    }

    /// A place to read `bytes` from that needs no instructions.
    pub(super) fn outer_place(&mut self, bytes: u64) -> Place {
        let existing = self.dice.any(self.outer_places.iter().copied().filter(|place| place.after >= bytes));
        existing.unwrap_or_else(|| self.argument_object(bytes))
    }

    /// Where to access a `ty`.
    pub(super) fn place(&mut self, ty: Ty, writable: bool) -> Place {
        if self.features.has(Trait::Typed) && ty.is_number() && ty.fills_bytes() && self.dice.chance(85) {
            return self.typed_place(ty, writable);
        }
        if let Some(&(counter, greatest)) = self.dice.recent(self.scope.counters.iter())
            && self.dice.chance(55)
        {
            return self.element(ty, counter, greatest, writable);
        }
        let bytes = self.extent(ty);
        self.bytes_place(bytes, writable, 0)
    }

    pub(super) fn bytes_place(&mut self, bytes: u64, writable: bool, avoided_objects: u64) -> Place {
        let base = self.base_place(bytes, writable, avoided_objects);
        let room = base.after - bytes;
        let place = match self.dice.below(20) {
            0..=9 => return base,
            10..=15 => {
                let step = if self.dice.chance(75) { aligned(8, bytes) } else { 1 };
                let (back, forth) = (base.before.min(NEAR) / step, room.min(NEAR) / step);
                let steps = i64::from(self.dice.between(0, (back + forth) as u32)) - back as i64;
                self.offset_place(base, steps * step as i64)
            }
            16 | 17 if room > 0 => {
                let ty = if room >= bytes && bytes.is_power_of_two() && bytes <= 8 {
                    Ty::int(bytes as u32 * 8)
                } else {
                    Ty::BYTE
                };
                let greatest = if room >= 3 * self.stride(ty) { 3 } else { 1 };
                let index = self.variable(Ty::int(self.width().max(8)));
                let index = self.exact_with(BinaryOp::And, index, greatest.into());
                self.indexed(base, ty, index, greatest)
            }
            18 => {
                let other = self.base_place(bytes, writable, avoided_objects | base.objects);
                if other.pointer.ty == base.pointer.ty { self.either_place(base, other) } else { other }
            }
            19 if self.features.has(Trait::Spaces) => {
                let other = if base.pointer.ty == Ty::PTR { Ty::of(Kind::Far(1)) } else { Ty::PTR };
                Place { pointer: self.cast(CastOp::AddrSpaceCast, base.pointer, other), ..base }
            }
            19 if self.features.has(Trait::Punning) => {
                let address = self.cast(CastOp::PtrToInt, base.pointer, self.address_type());
                Place { pointer: self.cast(CastOp::IntToPtr, address, Ty::PTR), ..base }
            }
            19 if self.dice.chance(50) => {
                let slot = self.alloca(Ty::PTR);
                self.store(base.pointer, slot);
                Place { pointer: self.load(Ty::PTR, slot), ..base }
            }
            _ => return base,
        };
        if place.pointer != base.pointer {
            self.scope.places.push(place);
        }
        place
    }

    /// Flags that hold for a step inside an object.
    fn inside_flags(&self, forwards: bool) -> Flags {
        let gep = Op::Gep { source: self.function.ret, flags: NO_FLAGS, in_range: None };
        let allowed = allowed_flags(&gep, false, self.version);
        some_flags(self.dice, if forwards { allowed } else { allowed - Flags::NUW }, 55)
    }

    pub(super) fn offset_place(&mut self, base: Place, offset: i64) -> Place {
        if offset == 0 {
            return base;
        }
        Place {
            pointer: self.spell_offset(base.pointer, offset, Some(self.inside_flags(offset > 0))),
            before: base.before.saturating_add_signed(offset),
            after: base.after.saturating_add_signed(-offset),
            align: aligned(base.align, offset.unsigned_abs()),
            marks: Marks::default(),
            ..base
        }
    }

    /// Element `index` of an array of `ty`, where the index is at most `greatest`.
    pub(super) fn element(&mut self, ty: Ty, index: Val, greatest: u64, writable: bool) -> Place {
        let bytes = self.stride(ty) * (greatest + 1);
        let base = self.base_place(bytes, writable, 0);
        self.indexed(base, ty, index, greatest)
    }

    pub(super) fn indexed(&mut self, base: Place, ty: Ty, index: Val, greatest: u64) -> Place {
        let widen = index.ty.bits() < self.index_type().bits() && self.dice.chance(40);
        let index = if widen { self.cast(self.extension(), index, self.index_type()) } else { index };
        let stride = self.stride(ty);
        Place {
            pointer: self.gep(ty, &[base.pointer, index], Some(self.inside_flags(true))),
            // A parameter's object is as large as the program needs.
            after: base.after.saturating_sub(stride * greatest).max(stride.min(base.after)),
            align: aligned(base.align, stride),
            marks: Marks::default(),
            ..base
        }
    }

    /// One of two places, chosen by a select or a phi.
    fn either_place(&mut self, first: Place, second: Place) -> Place {
        let condition = self.variable(Ty::BOOL);
        let pointer = if self.dice.chance(60) {
            self.select(condition, first.pointer, second.pointer)
        } else {
            self.choose(condition, |_| first.pointer, |_| second.pointer)
        };
        Place {
            pointer,
            objects: first.objects | second.objects,
            before: first.before.min(second.before),
            after: first.after.min(second.after),
            align: first.align.min(second.align),
            writable: first.writable && second.writable,
            external: first.external && second.external,
            marks: Marks::default(),
        }
    }

    /// `count` consecutive elements.
    pub(super) fn neighbours(&mut self, ty: Ty, count: u64, writable: bool) -> Vec<Place> {
        let stride = self.stride(ty);
        let base = self.base_place(stride * count, writable, 0);
        (0..count).map(|index| self.offset_place(base, (index * stride) as i64)).collect()
    }

    pub(super) fn load(&mut self, ty: Ty, place: Place) -> Val {
        let access = self.access(ty, place, AtomicOrdering::Acquire);
        let load = self.emit(Op::Load(access), ty, &[place.pointer]);
        self.mark(load, ty, place);
        if place.external && !self.is_helper || self.dice.chance(15) && ty != Ty::PTR {
            self.annotate_load(load);
        }
        load
    }

    pub(super) fn store(&mut self, value: Val, place: Place) {
        let access = self.access(value.ty, place, AtomicOrdering::Release);
        let store = self.emit(Op::Store(access), Ty::VOID, &[value, place.pointer]);
        self.mark(store, value.ty, place);
    }

    /// Stores a new value of about `size` instructions.
    pub(super) fn store_new(&mut self, ty: Ty, place: Place, size: u32) {
        let value = self.value_or_constant(ty, size);
        self.store(value, place);
    }

    /// A value read from memory, perhaps after effects that use up `size`.
    pub(super) fn loaded(&mut self, ty: Ty, size: u32) -> Val {
        if size >= 2 && ty.is_number() && self.dice.chance(60) {
            let (first, second) = (self.loaded(ty, 0), self.value(ty, size - 1));
            return self.combine(first, second);
        }
        self.effects(size.saturating_sub(1));
        if ty.is_int() && (!ty.fills_bytes() || self.dice.chance(20)) {
            let stored = ty.with_bits(self.dice.pick(&[8, 16, 32, 64]));
            let place = self.place(stored, false);
            let whole = self.load(stored, place);
            return self.resize(whole, ty, self.extension());
        }
        if !self.is_storable(ty) {
            return self.through_variable(ty, size);
        }
        let place = self.place(ty, false);
        self.load(ty, place)
    }

    /// Whether `ty` may share its bytes with other types.
    pub(super) fn is_storable(&mut self, ty: Ty) -> bool {
        match ty.kind {
            Kind::Aggregate(_) => self.members(ty).into_iter().all(|(_, member)| self.is_storable(member)),
            Kind::Ptr => self.features.has(Trait::Punning),
            _ => ty.fills_bytes(),
        }
    }

    /// A local variable that is set, perhaps set again on some paths, and read.
    pub(super) fn through_variable(&mut self, ty: Ty, size: u32) -> Val {
        let variable = self.alloca(ty);
        let (first, second) = self.dice.split(size.saturating_sub(3));
        if !(self.features.has(Trait::Uninitialized) && self.dice.chance(50)) {
            self.store_new(ty, variable, first);
        }
        let update = |this: &mut Self| {
            if this.dice.chance(50) {
                return this.store_new(ty, variable, second);
            }
            let old = this.load(ty, variable);
            let new = this.value_from(old);
            this.store(new, variable);
        };
        if self.dice.chance(75) {
            let condition = self.value(Ty::BOOL, 1);
            self.when(condition, update);
        }
        self.load(ty, variable)
    }
}
