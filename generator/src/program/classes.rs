//! A tree of classes, their vtables, and virtual calls as C++ compilers spell them.
//!
//! An object is a pointer to its vtable and one field. The vtables' `!vcall_visibility` tells LLVM that no other
//! class exists, which is what lets it devirtualize without a linker.

use super::total;
use crate::builder::calls::{callees, unwind};
use crate::builder::core::{Ty, Val};
use crate::builder::memory::{access, allocation, offsets};
use crate::builder::objects::Place;
use crate::builder::operands::{operators, variants};
use crate::builder::{Builder, blocks, constants, operands, types, unknown};
use gepard_ir::{
    Attachment, Attribute, AttributeKind, Attributes, ConstId, ConstKind, Flags, Global, GlobalId, GlobalKind,
    Intrinsic, Linkage, Metadata, MetadataKind, Op, Symbol, UnnamedAddr, Value, Variable, Visibility,
};

/// Where the field of an object is, whatever the size of a pointer.
const FIELD_OFFSET: u64 = 8;

const FIELD: Ty = Ty::int(32);

// The values of `!vcall_visibility`.
const LINKAGE_UNIT: i128 = 1;

const TRANSLATION_UNIT: i128 = 2;

/// A virtual function's signature, after `this`.
#[derive(Clone, Copy)]
pub struct Slot {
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

/// Defines some classes, and returns a value that depends on one or two virtual calls.
pub fn with_classes(b: &mut Builder) -> Val {
    let dice = b.dice;
    let slot = |_| Slot {
        result: dice.weighted(&[(6, b.result), (2, Ty::BOOL), (1, Ty::VOID)]),
        argument: dice.chance(50).then(|| Ty::int(types::width(b))),
        is_constant: dice.chance(35),
    };
    let slots = (0..dice.pick(&[1, 2, 2, 3])).map(slot).collect();
    let mut tree = Hierarchy { slots, classes: Vec::new(), is_checked: dice.chance(30), is_local: dice.chance(35) };
    for _ in 0..dice.between(2, 4) {
        add_class(b, &mut tree);
    }
    if tree.is_checked {
        let one = Metadata::Const(b.int_id(Ty::int(32), 1));
        // A module flag is how it merges, its name and its value.
        let node = b.tuple(vec![one.clone(), Metadata::String("Virtual Function Elim".into()), one]);
        b.module.named_metadata.push(("llvm.module.flags".into(), vec![node]));
    }
    let class = dice.below(tree.classes.len() as u32) as usize;
    let object = instance(b, &tree, class);
    let mut total = None;
    for _ in 0..dice.pick(&[1, 1, 2]) {
        let seen_as = dice.pick(&tree.classes[class].lineage);
        total = total::join_call(b, total, |b| virtual_call(b, &tree, object, seen_as));
    }
    total::conclude(b, total)
}

fn add_class(b: &mut Builder, tree: &mut Hierarchy) {
    let dice = b.dice;
    let index = tree.classes.len();
    let parent = dice.any(tree.classes.iter());
    let lineage: Vec<usize> = parent.iter().flat_map(|parent| parent.lineage.clone()).chain([index]).collect();
    let mut methods = Vec::new();
    for (number, &slot) in tree.slots.iter().enumerate() {
        let inherited = parent.map(|parent| parent.methods[number]).filter(|_| !dice.chance(30));
        methods.push(inherited.unwrap_or_else(|| method(b, &format!("method.{index}.{number}"), slot)));
    }
    let address_point = vtable(b, tree, &lineage, &methods);
    tree.classes.push(Class { lineage, methods, address_point });
}

/// Defines the vtable of the next class, and returns its address point.
fn vtable(b: &mut Builder, tree: &Hierarchy, lineage: &[usize], methods: &[GlobalId]) -> ConstId {
    // Before the slots come the offset to the top and the type information.
    let mut entries = vec![b.constant_id(Ty::PTR, ConstKind::Zero); b.dice.pick(&[2, 2, 0])];
    let start = entries.len() as u64 * b.stride(Ty::PTR);
    entries.extend(methods.iter().map(|&method| b.constant_id(Ty::PTR, ConstKind::Global(method))));
    let array = b.array_of(Ty::PTR, entries.len() as u64);
    let ty = b.struct_of(&[array]);
    let entries = b.constant_id(array, ConstKind::Aggregate(entries));
    let initializer = Some(b.constant_id(ty, ConstKind::Aggregate(vec![entries])));
    let variable = Variable { ty: b.intern(ty), constant: true, initializer, externally_initialized: false };
    let mut vtable = Global::new(format!("vtable.{}", tree.classes.len()), GlobalKind::Variable(variable));
    vtable.align = Some(8);
    vtable.unnamed_addr = b.dice.chance(50).then_some(UnnamedAddr::Global);
    match tree.is_local {
        true => vtable.linkage = Linkage::Internal,
        false => vtable.symbol = Symbol { visibility: Some(Visibility::Hidden), ..Symbol::default() },
    }
    let offset = Metadata::Const(b.int_id(Ty::int(64), start.into()));
    let visibility =
        Metadata::Const(b.int_id(Ty::int(64), if tree.is_local { TRANSLATION_UNIT } else { LINKAGE_UNIT }));
    for &class in lineage {
        let node = b.tuple(vec![offset.clone(), type_id(class)]);
        vtable.metadata.push(Attachment { kind: MetadataKind::Type, node });
    }
    vtable.metadata.push(Attachment { kind: MetadataKind::VCallVisibility, node: b.tuple(vec![visibility]) });
    let id = b.module.add_global(vtable);
    let operands = vec![b.constant_id(Ty::PTR, ConstKind::Global(id)), b.int_id(FIELD, start.into())];
    let op = Op::Gep { source: b.intern(Ty::BYTE), flags: Flags::INBOUNDS, in_range: None };
    b.constant_id(Ty::PTR, ConstKind::Expr { op, operands })
}

fn method(b: &mut Builder, name: &str, slot: Slot) -> GlobalId {
    let method = callees::define(b, name, slot.result, 3, |b| {
        let object = b.add_param(Ty::PTR, Attributes::default());
        let argument = slot.argument.map(|ty| b.add_param(ty, Attributes::default()));
        b.signature_is_fixed = true;
        let ty = slot.result;
        if ty == Ty::VOID {
            let value = argument.unwrap_or_else(|| constants::any(b, FIELD));
            let value = variants::value_from(b, value);
            return unknown::call(b, "use", ty, &[value]);
        }
        match b.dice.below(3) {
            _ if slot.is_constant => b.int(ty, b.dice.pick(&[0, 1, 1, -1, 5])),
            0 => {
                let field = field_place(b, object);
                let value = access::load(b, FIELD, field);
                let value = b.resize(value, ty, operators::extension(b));
                variants::value_from(b, value)
            }
            _ => b.value(ty, b.dice.between(1, 2)),
        }
    });
    method.id
}

fn object_place(b: &mut Builder, pointer: Val) -> Place {
    b.state.objects.create(pointer, FIELD_OFFSET + 4, 8)
}

fn field_place(b: &mut Builder, object: Val) -> Place {
    let object = object_place(b, object);
    offsets::at(b, object, FIELD_OFFSET as i64)
}

/// An object of `class` or of one below it: the caller's, or a new one whose class an input decides.
fn instance(b: &mut Builder, tree: &Hierarchy, class: usize) -> Place {
    if !tree.is_local && b.dice.chance(60) {
        let pointer = b.add_param(Ty::PTR, Attributes(vec![Attribute::Flag(AttributeKind::NoUndef)]));
        return object_place(b, pointer);
    }
    let below = tree.classes.iter().filter(|other| other.lineage.contains(&class));
    let mut vtable = None;
    for other in below.take(3) {
        let own = Val { value: Value::Const(other.address_point), ty: Ty::PTR };
        vtable = Some(vtable.map_or(own, |vtable| {
            let condition = b.add_param(Ty::BOOL, Attributes(vec![Attribute::Flag(AttributeKind::NoUndef)]));
            b.select(condition, own, vtable)
        }));
    }
    let ty = b.array_of(Ty::BYTE, FIELD_OFFSET + 4);
    let object = allocation::aligned_alloca(b, ty, 8);
    access::store(b, vtable.expect("a class is of its own lineage"), object);
    let field = field_place(b, object.pointer);
    access::store_new(b, FIELD, field, 0);
    object
}

fn virtual_call(b: &mut Builder, tree: &Hierarchy, object: Place, class: usize) -> Val {
    let number = b.dice.below(tree.slots.len() as u32);
    let slot = tree.slots[number as usize];
    let offset = u64::from(number) * b.stride(Ty::PTR);
    let vtable = access::load(b, Ty::PTR, object);
    let class = b.metadata_operand(type_id(class));
    let method = if tree.is_checked || b.dice.chance(15) {
        let pair = b.struct_of(&[Ty::PTR, Ty::BOOL]);
        let offset = b.int(FIELD, offset.into());
        let both = b.intrinsic(Intrinsic::TypeCheckedLoad, pair, &[vtable, offset, class]);
        let is_member = b.emit(Op::ExtractValue(vec![1]), Ty::BOOL, &[both]);
        blocks::trap_unless(b, is_member);
        b.emit(Op::ExtractValue(vec![0]), Ty::PTR, &[both])
    } else {
        let intrinsic = b.dice.weighted(&[(6, Intrinsic::TypeTest), (1, Intrinsic::PublicTypeTest)]);
        let is_member = b.intrinsic(intrinsic, Ty::BOOL, &[vtable, class]);
        if intrinsic == Intrinsic::TypeTest && b.dice.chance(12) {
            blocks::trap_unless(b, is_member);
        } else {
            b.intrinsic(Intrinsic::Assume, Ty::VOID, &[is_member]);
        }
        let table = Place { align: b.stride(Ty::PTR), ..b.state.objects.create(vtable, offset + 8, 1) };
        let entry = offsets::at(b, table, offset as i64);
        access::load(b, Ty::PTR, entry)
    };
    let argument = slot.argument.map(|ty| operands::value_or_constant(b, ty, 0));
    let arguments: Vec<Val> = [object.pointer].into_iter().chain(argument).collect();
    let result = b.call_through(method, slot.result, &arguments);
    unwind::perhaps_invoked(b, result)
}
