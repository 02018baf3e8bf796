//! Programs of several functions.

use super::total;
use crate::builder::calls::callees;
use crate::builder::calls::callees::{Callee, Need};
use crate::builder::core::{NO_FLAGS, Ty, Val};
use crate::builder::memory::{access, internals, offsets};
use crate::builder::operands::{arguments, operators, variants};
use crate::builder::{Builder, blocks, operands, promises, types, unknown};
use crate::dice::Dice;
use crate::features::Trait;
use gepard_ir::{
    Attribute, AttributeKind, Attributes, BinaryOp, ConstKind, Global, IntPredicate, Linkage, Op, UnnamedAddr,
};

const DEPTH_TYPE: Ty = Ty::BYTE;

#[derive(Clone, Copy, PartialEq)]
enum HelperKind {
    Number,
    Reader,
    Recursive,
    Procedure,
    Pointer,
}

/// Defines a few helpers, and returns a value that depends on a call of each.
pub fn with_helpers(b: &mut Builder) -> Val {
    for index in 0..b.dice.weighted(&[(5, 1), (4, 2), (1, 3)]) {
        let callee = helper(b, index);
        b.state.callees.add(callee.clone());
        if index == 0 && b.features.has(Trait::Twins) {
            let twin = twin(b, &callee);
            b.state.callees.add(twin);
        }
    }
    b.effects(b.dice.below(3));
    let mut total = None;
    let unused = usize::from(b.features.has(Trait::Leftovers) && b.state.callees.all().len() > 1);
    let callees = b.state.callees.all().to_vec();
    for callee in callees.iter().rev().skip(unused) {
        for _ in 0..b.dice.pick(&[1, 1, 1, 2]) {
            total = total::join_call(b, total, |b| callees::call(b, callee, 1));
        }
    }
    if b.features.has(Trait::Leftovers) {
        internals::place(b, types::stored_type(b).element());
    }
    total::conclude(b, total)
}

fn helper_kind(b: &Builder, index: u32) -> HelperKind {
    use HelperKind::*;
    let weight = |wanted, usual| if index == 0 && b.features.has(wanted) { 1000 } else { usual };
    let reader = weight(Trait::Readers, 20);
    let recursive = weight(Trait::Recursion, 8);
    b.dice.weighted(&[(40, Number), (reader, Reader), (recursive, Recursive), (10, Procedure), (8, Pointer)])
}

fn helper(b: &mut Builder, index: u32) -> Callee {
    let dice = b.dice;
    let name = format!("h{index}");
    let size = dice.between(2, 6);
    let kind = helper_kind(b, index);
    let result = match kind {
        HelperKind::Procedure => Ty::VOID,
        HelperKind::Pointer => Ty::PTR,
        _ if dice.chance(75) => b.result,
        _ => Ty::int(types::width(b)),
    };
    let mut depth_position = None;
    let mut callee = callees::define(b, &name, result, size, |b| {
        if dice.chance(25) {
            let ty = types::scalar_type(b);
            let attributes = promises::value_attributes(b, ty, 30);
            b.add_param(ty, attributes);
        }
        match kind {
            HelperKind::Reader => read_fields(b),
            HelperKind::Recursive => {
                depth_position = Some(b.pool.params.len());
                let depth = b.add_param(DEPTH_TYPE, Attributes::default());
                recursion(b, &name, depth)
            }
            HelperKind::Procedure => {
                b.effects(size);
                Val::NOTHING
            }
            HelperKind::Number | HelperKind::Pointer => {
                b.effects(dice.pick(&[0, 0, 1, 2]));
                b.value(result, size)
            }
        }
    });
    if let Some(position) = depth_position {
        callee.parameters[position].need = Need::Depth(DEPTH_TYPE);
    }
    choose_linkage_and_hints(dice, &mut b.module.globals[callee.id]);
    callee
}

fn choose_linkage_and_hints(dice: &Dice, helper: &mut Global) {
    use {AttributeKind::*, Linkage::*};
    helper.linkage = dice.weighted(&[(26, Internal), (4, External), (1, LinkOnceOdr), (1, Weak)]);
    helper.unnamed_addr = dice.chance(40).then_some(UnnamedAddr::Global);
    // `alwaysinline` would ask for a body that the linker may replace.
    let is_annotated = helper.linkage != Weak && dice.chance(20);
    if let Some(function) = helper.function_mut().filter(|_| is_annotated) {
        function.attributes.0.push(Attribute::Flag(dice.pick(&[NoInline, MustProgress, AlwaysInline])));
    }
}

/// Reads a few fields of one struct, each through a GEP of some other type, and some only under a condition.
fn read_fields(b: &mut Builder) -> Val {
    let object = if b.dice.chance(25) {
        let field = types::stored_type(b).element();
        let ty = b.struct_of(&[field, field]);
        arguments::by_value_object(b, ty)
    } else {
        arguments::object(b, 1)
    };
    let read = |b: &mut Builder| {
        let ty = Ty::int(b.dice.pick(&[32, 32, 32, 16, 8]).min(object.after as u32 * 4));
        let bytes = b.extent(ty);
        let result = b.result;
        let index = b.dice.below((object.after / bytes).min(3) as u32);
        let field = offsets::at(b, object, (bytes * u64::from(index)) as i64);
        if b.dice.chance(10) {
            access::store_new(b, ty, field, 0);
        }
        let value = access::load(b, ty, field);
        if result.is_int() && !result.is_vector() {
            return b.resize(value, result, operators::extension(b));
        }
        unknown::call(b, "get", result, &[value])
    };
    let first = read(b);
    let second = match b.dice.below(8) {
        0 => return first,
        1 | 2 => {
            let condition = operands::variable(b, Ty::BOOL);
            blocks::choose(b, condition, read, |b| operands::value_or_constant(b, first.ty, 0))
        }
        3 => {
            b.effect(2);
            read(b)
        }
        _ => read(b),
    };
    operators::combine(b, first, second)
}

/// Counts `depth` down to zero by calls of itself: in tail position, or with one operation after the call.
fn recursion(b: &mut Builder, name: &str, depth: Val) -> Val {
    let ty = b.result;
    let zero = b.int(depth.ty, 0);
    let is_done = b.emit(Op::ICmp(IntPredicate::Eq, NO_FLAGS), Ty::BOOL, &[depth, zero]);
    blocks::return_if(b, is_done);
    b.effects(b.dice.pick(&[0, 0, 1, 2]));
    let term = b.dice.chance(55).then(|| b.value(ty, b.dice.below(2)));
    b.signature_is_fixed = true;
    let mut arguments = b.pool.params.clone();
    for argument in arguments.iter_mut().filter(|argument| argument.ty.is_number()) {
        *argument = match *argument == depth {
            true => b.exact_with(BinaryOp::Add, depth, -1),
            false if b.dice.chance(50) => variants::value_from(b, *argument),
            false => *argument,
        };
    }
    let parameters = callees::parameters(b);
    let inner = callees::call_with(b, name, ty, &arguments, &parameters);
    term.map_or(inner, |term| operators::combine(b, inner, term))
}

/// A copy of a function that differs from it in at most one detail.
fn twin(b: &mut Builder, original: &Callee) -> Callee {
    let global = Global { name: "twin".into(), ..b.module.globals[original.id].clone() };
    let id = b.module.add_global(global);
    // Its callers are written for this signature.
    b.constant_id(Ty::PTR, ConstKind::Global(id));
    if b.dice.chance(50) {
        crate::mutation::tweak(b.dice, &mut b.module, id, b.version);
    }
    Callee { id, ..original.clone() }
}
