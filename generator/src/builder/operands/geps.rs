//! GEPs from a pointer at hand.

use super::operators;
use crate::builder::constants::numbers;
use crate::builder::core::{Kind, NO_FLAGS, Ty, Val};
use crate::builder::{Builder, constants, types};
use crate::features::Trait;
use gepard_ir::{BinaryOp, Flags, Op, Type};

/// A GEP from `base`. Offsets are few and small, so that different spellings often meet at one address.
pub fn step(b: &mut Builder, base: Val, size: u32) -> Val {
    if size == 0 && !b.features.has(Trait::Offsets) && b.dice.chance(45) {
        let offset = b.dice.pick(&[4, 8, 4, 1, 2, 12, 16, 0, -4, -1, -8]);
        return spell_offset(b, base, offset, None);
    }
    let source = if b.dice.chance(25) { Ty::BYTE } else { types::object_type(b, b.dice.below(3)) };
    let has_members = matches!(source.kind, Kind::Aggregate(_));
    let first = if has_members && b.dice.chance(45) { b.int(b.index_type(), 0) } else { index(b, size) };
    let mut operands = vec![base, first];
    let mut inner = source;
    while let Kind::Aggregate(id) = inner.kind
        && (operands.len() == 2 || b.dice.chance(75))
    {
        let members = b.members(inner);
        let member = b.dice.below(members.len() as u32);
        let is_array = matches!(b.module.types[id], Type::Array { .. });
        operands.push(if is_array { index(b, 0) } else { b.int(Ty::int(32), member.into()) });
        inner = members[member as usize].ty;
    }
    emit(b, source, &operands, None)
}

/// A GEP with the given flags, or random ones.
pub fn emit(b: &mut Builder, source: Ty, operands: &[Val], flags: Option<Flags>) -> Val {
    let op = Op::Gep { source: b.intern(source), flags: flags.unwrap_or(NO_FLAGS), in_range: None };
    let ty = operands[0].ty;
    if flags.is_some() { b.emit(op, ty, operands) } else { b.flagged(op, ty, operands) }
}

fn index(b: &mut Builder, size: u32) -> Val {
    let ty = types::some_index_type(b);
    if b.dice.chance(if b.features.has(Trait::Offsets) { 70 } else { 10 }) {
        let narrow = if b.dice.chance(50) { ty } else { Ty::int(types::width(b)) };
        let start = b.value(narrow, size.saturating_sub(1));
        let op = b.dice.pick(&[BinaryOp::Add, BinaryOp::Add, BinaryOp::Add, BinaryOp::Sub, BinaryOp::Or]);
        let number = if b.dice.chance(70) { b.dice.between(1, 5).into() } else { numbers::any(b, narrow.bits()) };
        let sum = b.binary_with(op, start, number);
        return b.resize(sum, ty, operators::extension(b));
    }
    match b.dice.below(10) {
        0..=2 if size == 0 => b.int(ty, b.dice.pick(&[1, 0, 2, -1, 3, -2])),
        3 if size == 0 => constants::any(b, ty),
        0..=3 => operators::int_cast(b, ty, size - 1),
        _ => b.value(ty, size),
    }
}

/// One of the many ways to add `offset` bytes to `base`.
pub fn spell_offset(b: &mut Builder, base: Val, offset: i64, flags: Option<Flags>) -> Val {
    let source = match b.dice.below(10) {
        0..=2 => Ty::BYTE,
        3..=5 => types::stored_type(b),
        _ => types::object_type(b, 2),
    };
    let index_type = if offset.abs() < 128 { types::some_index_type(b) } else { b.index_type() };
    let stride = b.stride(source) as i64;
    let mut operands = vec![base, b.int(index_type, offset.div_euclid(stride).into())];
    let mut inner = source;
    let mut rest = offset.rem_euclid(stride) as u64;
    while let Kind::Aggregate(id) = inner.kind
        && (rest > 0 || b.dice.chance(60))
    {
        let members = b.members(inner);
        let member = members.iter().rposition(|member| member.offset <= rest).unwrap_or(0);
        let is_array = matches!(b.module.types[id], Type::Array { .. });
        operands.push(b.int(if is_array { index_type } else { Ty::int(32) }, member as i128));
        inner = members[member].ty;
        rest -= members[member].offset;
    }
    // A negative first index steps further back than `offset`, perhaps out of the object.
    let overshoots = flags.is_some() && offset < 0 && offset % stride != 0;
    if rest > 0 || overshoots {
        let bytes = b.int(index_type, offset.into());
        return emit(b, Ty::BYTE, &[base, bytes], flags);
    }
    emit(b, source, &operands, flags)
}
