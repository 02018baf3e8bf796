//! A tree of classes, their vtables, and virtual calls as C++ compilers spell them.
//!
//! An object is a pointer to its vtable and one field. The vtables' `!vcall_visibility` tells LLVM that no other
//! class exists, which is what lets it devirtualize without a linker.

use super::{Builder, Place, Ty, Val};
use gepard_ir::{
    Attachment, AttributeKind, Attributes, ConstId, ConstKind, Flags, Global, GlobalId, GlobalKind, Linkage, Metadata,
    MetadataKind, Op, Symbol, UnnamedAddr, Value, Variable, Visibility,
};

/// Where the field of an object is, whatever the size of a pointer.
const FIELD_OFFSET: u64 = 8;
const FIELD: Ty = Ty::int(32);

/// A virtual function's signature, after `this`.
#[derive(Clone, Copy)]
struct Slot {
    result: Ty,
    argument: Option<Ty>,
    /// Whether each implementation returns a constant, which a pass may then read from the vtable instead.
    is_constant: bool,
}

struct Class {
    /// Itself and the classes above it.
    lineage: Vec<usize>,
    methods: Vec<GlobalId>,
    /// What its objects point to.
    address_point: ConstId,
}

struct Hierarchy {
    slots: Vec<Slot>,
    classes: Vec<Class>,
    /// Whether every slot is read by `llvm.type.checked.load`, so that unread ones may be emptied.
    is_checked: bool,
    is_local: bool,
}

fn type_id(class: usize) -> Metadata {
    Metadata::String(format!("class.{class}").into())
}

impl Builder<'_> {
    /// Defines some classes, and returns a value that depends on one or two virtual calls.
    pub(super) fn with_classes(&mut self) -> Val {
        let dice = self.dice;
        let slot = |_| Slot {
            result: dice.weighted(&[(6, self.result), (2, Ty::BOOL), (1, Ty::VOID)]),
            argument: dice.chance(50).then(|| Ty::int(self.width())),
            is_constant: dice.chance(35),
        };
        let slots = (0..dice.pick(&[1, 2, 2, 3])).map(slot).collect();
        let mut tree = Hierarchy { slots, classes: Vec::new(), is_checked: dice.chance(30), is_local: dice.chance(35) };
        for _ in 0..dice.between(2, 4) {
            self.add_class(&mut tree);
        }
        if tree.is_checked {
            let [behaviour, on] = [1, 1].map(|number| Metadata::Const(self.int_id(Ty::int(32), number)));
            let node = self.tuple(vec![behaviour, Metadata::String("Virtual Function Elim".into()), on]);
            self.module.named_metadata.push(("llvm.module.flags".into(), vec![node]));
        }
        let class = dice.below(tree.classes.len() as u32) as usize;
        let object = self.instance(&tree, class);
        let mut total = None;
        for _ in 0..dice.pick(&[1, 1, 2]) {
            let seen_as = dice.pick(&tree.classes[class].lineage);
            total = self.join_call(total, |this| this.virtual_call(&tree, object, seen_as));
        }
        self.conclude(total)
    }

    fn add_class(&mut self, tree: &mut Hierarchy) {
        let (dice, index) = (self.dice, tree.classes.len());
        let parent = dice.any(tree.classes.iter());
        let lineage: Vec<usize> = parent.iter().flat_map(|parent| parent.lineage.clone()).chain([index]).collect();
        let mut methods = Vec::new();
        for (number, &slot) in tree.slots.iter().enumerate() {
            let inherited = parent.map(|parent| parent.methods[number]).filter(|_| !dice.chance(30));
            methods.push(inherited.unwrap_or_else(|| self.method(&format!("method.{index}.{number}"), slot)));
        }
        // Before the slots come the offset to the top and the type information.
        let mut entries = vec![self.constant_id(Ty::PTR, ConstKind::Zero); dice.pick(&[2, 2, 0])];
        let start = entries.len() as u64 * self.stride(Ty::PTR);
        entries.extend(methods.iter().map(|&method| self.constant_id(Ty::PTR, ConstKind::Global(method))));
        let array = self.array_of(Ty::PTR, entries.len() as u64);
        let (ty, entries) = (self.struct_of(&[array], false), self.constant_id(array, ConstKind::Aggregate(entries)));
        let initializer = Some(self.constant_id(ty, ConstKind::Aggregate(vec![entries])));
        let variable = Variable { ty: self.intern(ty), constant: true, initializer, externally_initialized: false };
        let mut vtable = Global::new(format!("vtable.{index}"), GlobalKind::Variable(variable));
        (vtable.align, vtable.unnamed_addr) = (Some(8), dice.chance(50).then_some(UnnamedAddr::Global));
        match tree.is_local {
            true => vtable.linkage = Linkage::Internal,
            false => vtable.symbol = Symbol { visibility: Some(Visibility::Hidden), ..Symbol::default() },
        }
        let [offset, visibility] =
            [start.into(), 1 + i128::from(tree.is_local)].map(|it| Metadata::Const(self.int_id(Ty::int(64), it)));
        for &class in &lineage {
            let node = self.tuple(vec![offset.clone(), type_id(class)]);
            vtable.metadata.push(Attachment { kind: MetadataKind::Type, node });
        }
        vtable.metadata.push(Attachment { kind: MetadataKind::VCallVisibility, node: self.tuple(vec![visibility]) });
        let id = self.module.add_global(vtable);
        let operands = vec![self.constant_id(Ty::PTR, ConstKind::Global(id)), self.int_id(FIELD, start.into())];
        let op = Op::Gep { source: self.intern(Ty::BYTE), flags: Flags::INBOUNDS, in_range: None };
        let address_point = self.constant_id(Ty::PTR, ConstKind::Expr { op, operands });
        tree.classes.push(Class { lineage, methods, address_point });
    }

    fn method(&mut self, name: &str, slot: Slot) -> GlobalId {
        let method = self.define(name, slot.result, 3, |this| {
            let object = this.add_param(Ty::PTR, Attributes::default());
            let argument = slot.argument.map(|ty| this.add_param(ty, Attributes::default()));
            this.signature_is_fixed = true;
            let ty = slot.result;
            if ty == Ty::VOID {
                let value = argument.unwrap_or_else(|| this.constant(FIELD));
                let value = this.value_from(value);
                return this.call_unknown("use", ty, &[value]);
            }
            match this.dice.below(3) {
                _ if slot.is_constant => this.int(ty, this.dice.pick(&[0, 1, 1, -1, 5])),
                0 => {
                    let field = this.field_place(object);
                    let value = this.load(FIELD, field);
                    let value = this.resize(value, ty, this.extension());
                    this.value_from(value)
                }
                _ => this.value(ty, this.dice.between(1, 2)),
            }
        });
        method.id
    }

    fn object_place(&mut self, pointer: Val) -> Place {
        self.new_place(pointer, FIELD_OFFSET + 4, 8)
    }

    fn field_place(&mut self, object: Val) -> Place {
        let object = self.object_place(object);
        self.offset_place(object, FIELD_OFFSET as i64)
    }

    /// An object of `class` or of one below it: the caller's, or a new one whose class an input decides.
    fn instance(&mut self, tree: &Hierarchy, class: usize) -> Place {
        if !tree.is_local && self.dice.chance(60) {
            let pointer = self.add_param(Ty::PTR, Attributes(vec![super::call::flag(AttributeKind::NoUndef)]));
            return self.object_place(pointer);
        }
        let below = tree.classes.iter().filter(|other| other.lineage.contains(&class));
        let mut vtable = None;
        for other in below.take(3) {
            let own = Val { value: Value::Const(other.address_point), ty: Ty::PTR };
            vtable = Some(vtable.map_or(own, |vtable| {
                let condition = self.add_param(Ty::BOOL, Attributes(vec![super::call::flag(AttributeKind::NoUndef)]));
                self.select(condition, own, vtable)
            }));
        }
        let ty = self.array_of(Ty::BYTE, FIELD_OFFSET + 4);
        let object = self.aligned_alloca(ty, 8);
        self.store(vtable.expect("a class is of its own lineage"), object);
        let field = self.field_place(object.pointer);
        self.store_new(FIELD, field, 0);
        object
    }

    fn trap_unless(&mut self, condition: Val) {
        let (trap, rest) = (self.new_block(), self.new_block());
        self.fork(condition, rest, trap);
        self.enter(trap);
        self.intrinsic("trap", Ty::VOID, &[], &[]);
        self.emit(Op::Unreachable, Ty::VOID, &[]);
        self.enter(rest);
    }

    fn virtual_call(&mut self, tree: &Hierarchy, object: Place, class: usize) -> Val {
        let number = self.dice.below(tree.slots.len() as u32);
        let (slot, offset) = (tree.slots[number as usize], u64::from(number) * self.stride(Ty::PTR));
        let (vtable, class) = (self.load(Ty::PTR, object), self.metadata_operand(type_id(class)));
        let method = if tree.is_checked || self.dice.chance(15) {
            let (pair, offset) = (self.struct_of(&[Ty::PTR, Ty::BOOL], false), self.int(FIELD, offset.into()));
            let both = self.intrinsic("type.checked.load", pair, &[], &[vtable, offset, class]);
            let is_member = self.emit(Op::ExtractValue(vec![1]), Ty::BOOL, &[both]);
            self.trap_unless(is_member);
            self.emit(Op::ExtractValue(vec![0]), Ty::PTR, &[both])
        } else {
            let name = self.dice.weighted(&[(6, "type.test"), (1, "public.type.test")]);
            let is_member = self.intrinsic(name, Ty::BOOL, &[], &[vtable, class]);
            if name == "type.test" && self.dice.chance(12) {
                self.trap_unless(is_member);
            } else {
                self.intrinsic("assume", Ty::VOID, &[], &[is_member]);
            }
            let table = Place { align: self.stride(Ty::PTR), ..self.new_place(vtable, offset + 8, 1) };
            let entry = self.offset_place(table, offset as i64);
            self.load(Ty::PTR, entry)
        };
        let argument = slot.argument.map(|ty| self.value_or_constant(ty, 0));
        let arguments: Vec<Val> = [object.pointer].into_iter().chain(argument).collect();
        let result = self.call_through(method, slot.result, &arguments);
        self.perhaps_invoked(result)
    }
}
