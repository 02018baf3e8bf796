//! Constants of any type.

pub mod globals;
pub mod numbers;
pub mod opaque;

use super::Builder;
use super::constants::numbers::DrawNumber;
use super::core::{Kind, Ty, Val};
use gepard_ir::{ConstId, ConstKind, Value};

pub fn any(b: &mut Builder, ty: Ty) -> Val {
    any_from(b, ty, numbers::any)
}

/// A constant whose integers, if it has plain ones, come from `number`.
pub fn any_from(b: &mut Builder, ty: Ty, number: DrawNumber) -> Val {
    Val { value: Value::Const(any_id(b, ty, number)), ty }
}

pub fn any_id(b: &mut Builder, ty: Ty, number: DrawNumber) -> ConstId {
    if b.dice.chance(b.features.rates.undefined) {
        return undefined(b, ty);
    }
    if let Some(lanes) = ty.lanes {
        return vector(b, ty, lanes, number);
    }
    match ty.kind {
        Kind::Far(_) => b.constant_id(ty, ConstKind::Zero),
        Kind::Aggregate(_) | Kind::Void => {
            let members = b.members(ty).into_iter().map(|member| any_id(b, member.ty, number));
            let kind = ConstKind::Aggregate(members.collect());
            b.constant_id(ty, kind)
        }
        _ if b.dice.chance(b.features.rates.opaque) => opaque::scalar(b, ty),
        Kind::Int(bits) => {
            let number = number(b, bits);
            b.int_id(ty, number)
        }
        Kind::Float(kind) => b.constant_id(ty, ConstKind::Float(numbers::float_bits(b, kind))),
        Kind::Ptr if b.dice.chance(50) => b.constant_id(ty, ConstKind::Zero),
        Kind::Ptr => globals::address(b),
    }
}

fn vector(b: &mut Builder, ty: Ty, lanes: u32, number: DrawNumber) -> ConstId {
    if ty.is_number() && b.dice.chance(b.features.rates.opaque / 5) {
        return opaque::vector(b, ty);
    }
    let first = any_id(b, ty.element(), number);
    let mut elements = vec![first; lanes as usize];
    match b.dice.below(10) {
        0..=5 => {}
        6..=8 => elements[1..].fill_with(|| any_id(b, ty.element(), number)),
        _ => elements[b.dice.below(lanes) as usize] = b.constant_id(ty.element(), ConstKind::Poison),
    }
    b.constant_id(ty, ConstKind::Aggregate(elements))
}

pub fn undefined(b: &mut Builder, ty: Ty) -> ConstId {
    b.constant_id(ty, if b.dice.chance(50) { ConstKind::Undef } else { ConstKind::Poison })
}
