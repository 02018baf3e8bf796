//! `memcpy`, `memmove` and `memset`.

use super::{Builder, Place, Ty, Val};
use gepard_ir::{Attribute, AttributeKind, BinaryOp};

impl Builder<'_> {
    pub(super) fn some_length(&self) -> u64 {
        self.dice.pick(&[8, 4, 16, 8, 4, 12, 2, 1, 3, 6, 24])
    }

    /// Mostly `bytes` itself; sometimes a variable that is no greater.
    fn length(&mut self, bytes: u64, exact: bool) -> Val {
        let ty = self.index_type().with_bits(self.index_type().bits().max(32));
        if exact || !self.dice.chance(8) {
            return self.int(ty, bytes.into());
        }
        let length = self.variable(ty);
        self.exact_with(BinaryOp::And, length, bytes.into())
    }

    fn memory_intrinsic(&mut self, name: &str, places: &[Place], middle: Val, length: Val) -> Val {
        let volatile = self.int(Ty::BOOL, self.is_volatile().into());
        let overloads: Vec<Ty> = places.iter().map(|place| place.pointer.ty).chain([length.ty]).collect();
        let arguments = [places[0].pointer, middle, length, volatile];
        let call = self.intrinsic(name, Ty::VOID, &overloads, &arguments);
        let stated = self.dice.chance(70);
        if let Some(call) = self.call_site(call).filter(|_| stated) {
            for (attributes, place) in call.args.iter_mut().zip(places) {
                attributes.0.push(Attribute::Int(AttributeKind::Align, place.align));
            }
        }
        call
    }

    pub(super) fn fill_bytes(&mut self, place: Place, bytes: u64) {
        let length = self.length(bytes, true);
        self.fill(place, length);
    }

    fn fill(&mut self, place: Place, length: Val) {
        let byte = if self.dice.chance(50) { self.int(Ty::BYTE, 0) } else { self.value_or_constant(Ty::BYTE, 0) };
        self.memory_intrinsic("memset", &[place], byte, length);
    }

    pub(super) fn copy_bytes(&mut self, to: Place, from: Place, bytes: u64) -> Val {
        let length = self.length(bytes, true);
        self.copy_length(to, from, length)
    }

    fn copy_length(&mut self, to: Place, from: Place, length: Val) -> Val {
        let name = if to.objects & from.objects != 0 || self.dice.chance(20) { "memmove" } else { "memcpy" };
        self.memory_intrinsic(name, &[to, from], from.pointer, length)
    }

    /// A `memset`, or the stores that could become one.
    pub(super) fn fill_somewhere(&mut self) {
        if self.dice.chance(25) {
            let ty = Ty::int(self.dice.pick(&[32, 8, 16]));
            let value = self.int(ty, self.dice.pick(&[0, 0, -1]));
            for place in self.neighbours(ty, self.dice.between(2, 4).into(), true) {
                self.store(value, place);
            }
            return;
        }
        let bytes = self.some_length();
        let (place, length) = (self.bytes_place(bytes, true, 0), self.length(bytes, false));
        self.fill(place, length);
    }

    pub(super) fn transfer(&mut self) {
        let bytes = self.some_length();
        let from = self.bytes_place(bytes, false, 0);
        let to = self.bytes_place(bytes, true, if self.dice.chance(80) { from.objects } else { 0 });
        if self.dice.chance(20) {
            let ty = self.type_holding(1);
            if self.extent(ty) <= bytes {
                let value = self.load(ty, from);
                return self.store(value, to);
            }
        }
        let length = self.length(bytes, false);
        self.copy_length(to, from, length);
    }

    /// Fills a temporary, perhaps does something else, and passes some of the temporary on.
    pub(super) fn relay(&mut self, size: u32) {
        let ty = self.type_holding(self.some_length());
        let temporary = self.alloca(ty);
        let marked = self.dice.chance(25);
        if marked {
            self.lifetime_marker("lifetime.start", temporary);
        }
        self.scoped(|this| {
            if this.dice.chance(55) {
                let from = this.bytes_place(temporary.after, false, 0);
                this.copy_bytes(temporary, from, temporary.after);
                this.scope.places.push(temporary);
            } else {
                this.initialize(temporary, ty);
            }
            if this.dice.chance(45) {
                this.effect(size.saturating_sub(3).min(2));
            }
            if this.dice.chance(20) {
                return this.pass_by_value(temporary, ty);
            }
            let skipped = if this.dice.chance(25) { this.dice.below(temporary.after as u32).into() } else { 0 };
            let bytes =
                (temporary.after - skipped).min(if this.dice.chance(30) { this.some_length() } else { u64::MAX });
            let from = this.offset_place(temporary, skipped as i64);
            let to = this.bytes_place(bytes, true, temporary.objects);
            this.copy_bytes(to, from, bytes);
        });
        if marked {
            self.lifetime_marker("lifetime.end", temporary);
        }
    }

    /// Gives an unknown function a copy of the `ty` at `place`.
    pub(super) fn pass_by_value(&mut self, place: Place, ty: Ty) {
        let attributes = vec![
            Attribute::Type(AttributeKind::ByVal, self.intern(ty)),
            Attribute::Int(AttributeKind::Align, place.align),
        ];
        let name = format!("take.{}.{}.{}", place.pointer.ty.suffix(), ty.suffix(), place.align);
        let call = self.call(&name, Ty::VOID, &[place.pointer], |_, function| {
            function.params[0].attributes.0.clone_from(&attributes);
        });
        if let Some(call) = self.call_site(call) {
            call.args[0].0 = attributes;
        }
    }
}
