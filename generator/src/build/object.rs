//! Objects: behind parameters, global, on the stack and on the heap.

use super::call::flag;
use super::emit::NO_FLAGS;
use super::helper::HELPER_BYTES;
use super::{Builder, Kind, Marks, Place, Ty, Val};
use crate::Profile;
use crate::features::Trait;
use gepard_ir::{
    Attribute, AttributeKind, ConstId, ConstKind, Feature, Global, GlobalKind, Inst, IntPredicate, Linkage, Op, Value,
    Variable,
};

/// How many bytes an access may assume behind a parameter. Smaller objects make it UB on those inputs only.
pub const ARGUMENT_BYTES: u64 = 1024;

impl Builder<'_> {
    pub(super) fn new_place(&mut self, pointer: Val, bytes: u64, align: u64) -> Place {
        self.object_count += 1;
        let objects = 1 << (self.object_count % 64);
        Place {
            pointer,
            objects,
            before: 0,
            after: bytes,
            align,
            writable: true,
            external: false,
            marks: Marks::default(),
        }
    }

    /// A new, initialized object of at least `bytes` bytes.
    pub(super) fn new_object(&mut self, bytes: u64, writable: bool) -> Place {
        let locals = if self.features.has(Trait::Locals) { 30 } else { 3 };
        let small = u32::from(bytes <= 32);
        match self.dice.weighted(&[(5, 0), (2 * small, 1), (locals * small, 2)]) {
            0 if self.features.has(Trait::Spaces) && self.dice.chance(60) => {
                self.pointer_parameter(Ty::of(Kind::Far(1)), bytes, 8)
            }
            0 => self.argument_object(bytes),
            1 => {
                let ty = self.type_holding(bytes);
                self.global_object(ty, writable).1
            }
            _ => {
                let ty = self.type_holding(bytes);
                let place = self.stack_object(ty);
                self.initialize(place, ty);
                place
            }
        }
    }

    pub(super) fn type_holding(&mut self, bytes: u64) -> Ty {
        let ty = self.object_type(self.dice.below(3));
        match self.stride(ty) {
            size if size < bytes => self.array_of(ty, bytes.div_ceil(size)),
            size if size > 32 => self.array_of(Ty::BYTE, bytes.max(8)),
            _ => ty,
        }
    }

    /// An object of the caller's that has at least `bytes` bytes; a global if no parameter can be added.
    pub(super) fn argument_object(&mut self, bytes: u64) -> Place {
        let align = self.dice.pick(if self.is_helper { &[8, 4] } else { &[8, 4, 16] });
        self.pointer_parameter(Ty::PTR, bytes, align)
    }

    fn pointer_parameter(&mut self, ty: Ty, bytes: u64, align: u64) -> Place {
        if self.signature_is_fixed {
            let ty = self.array_of(Ty::BYTE, bytes.max(8));
            return self.global_object(ty, true).1;
        }
        let (rate, bytes) = (
            self.features.rates.attribute,
            if self.is_helper { bytes.max(HELPER_BYTES) } else { bytes.max(ARGUMENT_BYTES) },
        );
        let mut attributes = self.value_attributes(ty, self.features.rates.noundef);
        if self.dice.chance(rate) {
            attributes.0.push(Attribute::Int(AttributeKind::Align, align));
        }
        if self.dice.chance(rate * 2) {
            let name = self.dice.pick(&[
                AttributeKind::Dereferenceable,
                AttributeKind::Dereferenceable,
                AttributeKind::DereferenceableOrNull,
            ]);
            attributes.0.push(Attribute::Int(name, self.dice.pick(&[16, 8, 4, 32]).min(bytes)));
        }
        if self.features.has(Trait::Restrict) && self.dice.chance(60) {
            attributes.0.push(flag(AttributeKind::NoAlias));
        }
        let pointer = self.add_param(ty, attributes);
        let before = if !self.is_helper && self.dice.chance(10) { 8 } else { 0 };
        let place = Place { before, external: true, ..self.new_place(pointer, bytes, align) };
        self.outer_places.push(place);
        place
    }

    /// An initialized object that a helper may read and write.
    pub(super) fn object_to_lend(&mut self, bytes: u64, align: u64, avoided_objects: u64) -> Place {
        let fits = |place: &Place| {
            let is_large = place.after >= bytes && place.align >= align;
            is_large && place.writable && place.pointer.ty == Ty::PTR && place.objects & avoided_objects == 0
        };
        if let Some(place) = self.dice.recent(self.known_places().filter(fits)).filter(|_| self.dice.chance(75)) {
            return place;
        }
        if !self.signature_is_fixed && self.dice.chance(if self.features.has(Trait::Locals) { 20 } else { 70 }) {
            return self.pointer_parameter(Ty::PTR, bytes, align);
        }
        let ty = self.array_of(Ty::int(32), bytes.div_ceil(4));
        let place = self.aligned_alloca(ty, align);
        self.initialize(place, ty);
        place
    }

    /// The function's own copy of a caller's object.
    pub(super) fn by_value_object(&mut self, ty: Ty) -> Place {
        let align = self.dice.pick(&[8, 4]);
        let attributes =
            vec![Attribute::Type(AttributeKind::ByVal, self.intern(ty)), Attribute::Int(AttributeKind::Align, align)];
        let pointer = self.add_param(Ty::PTR, gepard_ir::Attributes(attributes));
        let bytes = self.stride(ty);
        let place = self.new_place(pointer, bytes, align);
        self.outer_places.push(place);
        place
    }

    pub(super) fn global_object(&mut self, ty: Ty, writable: bool) -> (ConstId, Place) {
        let constant = !writable && self.dice.chance(50);
        let initializer = (constant || self.dice.chance(40)).then(|| self.initializer(ty));
        let variable = Variable { ty: self.intern(ty), constant, initializer, externally_initialized: false };
        let mut global =
            Global::new(self.module.fresh_name(&format!("g{}", self.object_count)), GlobalKind::Variable(variable));
        // LLVM knows the low bits of an aligned address, and folds what should stay opaque.
        let align = if self.dice.chance(self.features.rates.opaque) { 1 } else { self.dice.pick(&[8, 4, 16, 1]) };
        global.align = Some(align);
        if (constant || initializer.is_some() && self.features.profile == Profile::Ipo) && self.dice.chance(50) {
            global.linkage = Linkage::Internal;
        }
        let global_is_input = !constant && global.linkage == Linkage::External;
        let id = self.module.add_global(global);
        let address = self.constant_id(Ty::PTR, ConstKind::Global(id));
        let bytes = self.stride(ty);
        let place = self.new_place(Val { value: Value::Const(address), ty: Ty::PTR }, bytes, align);
        let place = Place { writable: !constant, external: global_is_input, ..place };
        self.outer_places.push(place);
        (address, place)
    }

    fn initializer(&mut self, ty: Ty) -> ConstId {
        if matches!(ty.kind, Kind::Aggregate(_)) && self.dice.chance(15) {
            return self.constant_id(ty, ConstKind::Zero);
        }
        // An opaque member needs a global of its own, whose initializer could go on for ever.
        let opaque = self.features.rates.opaque;
        if self.globals().next().is_none() {
            self.features.rates.opaque = 0;
        }
        let initializer = self.any_constant(ty, Self::number);
        self.features.rates.opaque = opaque;
        initializer
    }

    fn globals(&self) -> impl Iterator<Item = ConstId> + Clone {
        self.outer_places.iter().filter_map(|place| match place.pointer.value {
            Value::Const(address) => Some(address),
            _ => None,
        })
    }

    /// The address of one of a few globals.
    pub(super) fn global_address(&mut self) -> ConstId {
        match self.dice.any(self.globals()) {
            Some(address) if self.globals().count() >= 3 || !self.dice.chance(30) => address,
            _ => {
                let ty = self.object_type(self.dice.below(2));
                let opaque = std::mem::replace(&mut self.features.rates.opaque, 0);
                let (address, _) = self.global_object(ty, true);
                self.features.rates.opaque = opaque;
                address
            }
        }
    }

    /// An uninitialized alloca that nothing else knows of.
    pub(super) fn alloca(&mut self, ty: Ty) -> Place {
        self.aligned_alloca(ty, self.dice.pick(&[8, 8, 4, 16, 1]))
    }

    pub(super) fn aligned_alloca(&mut self, ty: Ty, align: u64) -> Place {
        let op = Op::Alloca { ty: self.intern(ty), align: Some(align), inalloca: false, swifterror: false };
        let inst = Inst::new(op, self.intern(Ty::PTR), []);
        let id = self.function.insts.push(inst);
        let entry = self.function.order[0];
        self.function.blocks[entry].insts.insert(0, id);
        let bytes = self.stride(ty);
        self.new_place(Val { value: Value::Inst(id), ty: Ty::PTR }, bytes, align)
    }

    fn stack_object(&mut self, ty: Ty) -> Place {
        if !self.signature_is_fixed && self.dice.chance(8) {
            return self.by_value_object(ty);
        }
        self.alloca(ty)
    }

    /// Writes all of a new object, and offers it to later accesses.
    pub(super) fn initialize(&mut self, place: Place, ty: Ty) {
        let (members, bytes) = (self.members(ty), place.after);
        let tiled = members.iter().map(|&(_, member)| self.extent(member)).sum::<u64>() == bytes;
        match self.dice.below(8) {
            _ if self.params.contains(&place.pointer) => return,
            _ if self.features.has(Trait::Uninitialized) && self.dice.chance(60) => {}
            0..=4 if members.is_empty() && self.extent(ty) == bytes => self.store_new(ty, place, 0),
            0..=2 if tiled && members.len() <= 3 && members.iter().all(|(_, member)| member.is_number()) => {
                for (offset, member) in members {
                    let field = self.offset_place(place, offset as i64);
                    self.store_new(member, field, 0);
                }
            }
            0..=4 if bytes <= 8 => self.store_new(Ty::int(bytes as u32 * 8), place, 0),
            0 | 5 | 6 => {
                let source = self.outer_place(bytes);
                self.copy_bytes(place, source, bytes);
            }
            _ => self.fill_bytes(place, bytes),
        }
        self.scope.places.push(place);
    }

    /// An object that lives only for a few effects, between lifetime markers or between `malloc` and `free`.
    pub(super) fn short_lived_object(&mut self, size: u32) {
        let ty = self.type_holding(4);
        let on_heap = self.address_type() == self.index_type() && self.dice.chance(35);
        self.scoped(|this| {
            let place = if on_heap { this.malloc(ty) } else { this.alloca(ty) };
            if !on_heap {
                this.lifetime_marker("lifetime.start", place);
            }
            this.initialize(place, ty);
            this.effects(size.saturating_sub(3).max(1));
            if !on_heap {
                this.lifetime_marker("lifetime.end", place);
            } else if this.dice.chance(75) {
                this.call("free", Ty::VOID, &[place.pointer], |_, function| {
                    function.attributes.0 = allocator_attributes("free");
                    function.params[0].attributes.0.push(flag(AttributeKind::AllocPtr));
                });
            }
        });
    }

    pub(super) fn lifetime_marker(&mut self, name: &str, place: Place) {
        let size = self.int(Ty::int(64), place.after.into());
        let arguments = [size, place.pointer];
        self.intrinsic(
            name,
            Ty::VOID,
            &[Ty::PTR],
            &arguments[usize::from(self.version.has(Feature::UnsizedLifetime))..],
        );
    }

    /// Allocates, and returns from the function if that fails.
    fn malloc(&mut self, ty: Ty) -> Place {
        let bytes = self.stride(ty);
        let size = self.int(self.address_type(), bytes.into());
        let pointer = self.call("malloc", Ty::PTR, &[size], |_, function| {
            function.attributes.0 = allocator_attributes("alloc,uninitialized");
            function.attributes.0.push(Attribute::AllocSize(0, None));
            function.ret_attributes.0.push(flag(AttributeKind::NoAlias));
        });
        let null = self.of_kind(Ty::PTR, ConstKind::Zero);
        let failed = self.emit(Op::ICmp(IntPredicate::Eq, NO_FLAGS), Ty::BOOL, &[pointer, null]);
        self.return_if(failed);
        self.new_place(pointer, bytes, 1)
    }
}

fn allocator_attributes(kind: &str) -> Vec<Attribute> {
    vec![
        flag(AttributeKind::NoUnwind),
        flag(AttributeKind::WillReturn),
        Attribute::Other(AttributeKind::AllocKind, format!("\"{kind}\"")),
        Attribute::Text("alloc-family".into(), Some("malloc".into())),
    ]
}
