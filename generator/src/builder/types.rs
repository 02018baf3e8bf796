//! The choice of types.

use super::Builder;
use super::core::{Kind, Ty};

pub fn width(b: &Builder) -> u32 {
    b.features.widths[b.dice.weighted(&[(7, 0), (2, 1), (1, 2)])]
}

/// A width that is not `bits`, for the other side of a cast.
pub fn other_width(b: &Builder, bits: u32) -> u32 {
    let chosen = match b.dice.below(10) {
        0..=5 => b.dice.any(b.features.widths.into_iter().filter(|&width| width != bits)),
        6 | 7 => Some(1),
        8 => Some(bits / 2),
        _ => Some(bits * 2).filter(|&width| width <= 64),
    };
    chosen.filter(|&width| width != bits && width > 0).unwrap_or(if bits == 8 { 16 } else { 8 })
}

pub fn scalar_type(b: &Builder) -> Ty {
    match b.features.float {
        Some(kind) if b.dice.chance(65) => Ty::of(Kind::Float(kind)),
        _ => Ty::int(width(b)),
    }
}

/// An integer or a float, or a vector of them.
pub fn number_type(b: &Builder) -> Ty {
    Ty { lanes: b.features.lanes.filter(|_| b.dice.chance(65)), ..scalar_type(b) }
}

/// A number that can be read from any bytes.
pub fn stored_type(b: &Builder) -> Ty {
    let ty = number_type(b);
    if ty.fills_bytes() && b.dice.chance(70) { ty } else { Ty::int(b.dice.pick(&[8, 16, 32, 32, 64])) }
}

/// Mostly the layout's own index type; otherwise a narrower or a wider one.
pub fn some_index_type(b: &Builder) -> Ty {
    match b.dice.below(10) {
        0..=6 => b.index_type(),
        7 | 8 => Ty::int(width(b).max(8)),
        _ => Ty::int(b.dice.pick(&[64, 32, 8, 128])),
    }
}

/// An aggregate to be used as a value, with `member` in it if one is given.
pub fn record_type(b: &mut Builder, member: Option<Ty>) -> Ty {
    let first = member.unwrap_or_else(|| scalar_type(b));
    if b.dice.chance(25) {
        return b.array_of(first, 2);
    }
    let other = if b.dice.chance(30) { Ty::BOOL } else { scalar_type(b) };
    let (first, second) = b.dice.swap(50, first, other);
    b.struct_of(&[first, second])
}

/// The type of an object or of a GEP's source: often padded, sometimes nested or packed.
pub fn object_type(b: &mut Builder, depth: u32) -> Ty {
    if depth == 0 || b.dice.chance(30) {
        return stored_type(b);
    }
    let first = object_type(b, depth - 1);
    if b.dice.chance(45) {
        let len = if b.stride(first) > 8 { b.dice.between(1, 2) } else { b.dice.between(1, 4) };
        return b.array_of(first, len.into());
    }
    let mut fields = vec![first, stored_type(b)];
    if b.dice.chance(25) {
        fields.push(stored_type(b));
    }
    fields.rotate_left(b.dice.below(2) as usize);
    if b.dice.chance(12) { b.packed_struct_of(&fields) } else { b.struct_of(&fields) }
}

pub fn type_holding(b: &mut Builder, bytes: u64) -> Ty {
    let ty = object_type(b, b.dice.below(3));
    match b.stride(ty) {
        size if size < bytes => b.array_of(ty, bytes.div_ceil(size)),
        size if size > 32 => b.array_of(Ty::BYTE, bytes.max(8)),
        _ => ty,
    }
}
