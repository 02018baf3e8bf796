//! A result of `@f` that depends on several calls.

use crate::builder::core::{Ty, Val};
use crate::builder::operands::operators;
use crate::builder::{Builder, blocks, unknown};

/// Makes a call, perhaps on some paths only, and mostly makes its result part of `total`.
pub fn join_call(b: &mut Builder, total: Option<Val>, call: impl FnOnce(&mut Builder) -> Val) -> Option<Val> {
    if b.dice.chance(12) {
        let condition = b.value(Ty::BOOL, 1);
        blocks::when(b, condition, |b| _ = call(b));
        return total;
    }
    let result = call(b);
    let term = match result.ty {
        ty if ty == Ty::VOID || b.dice.chance(10) => return total,
        ty if ty == b.result => result,
        ty if ty.is_int() && b.result.is_int() && ty.lanes == b.result.lanes => {
            b.resize(result, b.result, operators::extension(b))
        }
        _ => {
            unknown::call(b, "use", Ty::VOID, &[result]);
            return total;
        }
    };
    Some(total.map_or(term, |total| operators::combine(b, total, term)))
}

pub fn conclude(b: &mut Builder, total: Option<Val>) -> Val {
    match total {
        Some(total) if b.dice.chance(60) => total,
        Some(total) => {
            let other = b.value(total.ty, 1);
            operators::combine(b, total, other)
        }
        None => b.value(b.result, 2),
    }
}
