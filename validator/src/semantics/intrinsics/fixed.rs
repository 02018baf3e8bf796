//! Products and quotients of fixed-point numbers.

use super::integer::{max, min};
use crate::Side;
use crate::semantics::context::Context;
use crate::term::{Choice, FALSE, Graph, Input, Key, Kind, Signedness, Term};
use crate::value::{Scalar, Value};
use gepard_ir::{ApInt, Intrinsic};

/// The exact result rounded down, and whether that lost something. The operands have room to spare.
fn floor(g: &Graph, is_product: bool, scale: u32, [a, b]: [Term; 2]) -> (Term, Term) {
    let (width, places) = (g.width(a), g.int(g.width(a), scale.into()));
    if is_product {
        let exact = g.mul(a, b);
        let rounded = g.shift(Kind::AShr, exact, places);
        return (rounded, g.ne(g.shift(Kind::Shl, rounded, places), exact));
    }
    let a = g.shift(Kind::Shl, a, places);
    let is_inexact = g.not(g.is_zero(g.divide(Kind::SRem, a, b)));
    let was_rounded_up = g.and(is_inexact, g.xor(g.sign(a), g.sign(b)));
    (g.sub(g.divide(Kind::SDiv, a, b), g.zext(was_rounded_up, width)), is_inexact)
}

/// `None` for a scale that LLVM's verifier refuses.
pub fn apply(cx: &mut Context, intrinsic: Intrinsic, args: &[Value]) -> Option<Value> {
    let (g, name, width) = (cx.g, intrinsic.keyword(), cx.g.width(args[0][0].bits));
    let (is_signed, is_product, saturates) = (name.starts_with('s'), name.contains("mul"), name.ends_with("sat"));
    let scale = g.value_u64(args[2][0].bits).filter(|&it| it + u64::from(is_signed) <= width.into())? as u32;
    let widen = |bits: Term| if is_signed { g.sext(bits, 2 * width + 2) } else { g.zext(bits, 2 * width + 2) };
    let signed_limits = [ApInt::signed_min(width), ApInt::signed_max(width)].map(|it| g.constant(it));
    let [least, most] = if is_signed { signed_limits } else { [g.zero(width), g.ones(width)] }.map(widen);
    Some(cx.lanewise([&args[0], &args[1]], |cx, [a, b]| {
        let poison = g.or(a.poison, b.poison);
        if !is_product {
            cx.ub(g.or(b.poison, g.is_zero(b.bits)), "a division by zero or poison");
        }
        let (below, is_inexact) = floor(g, is_product, scale, [a.bits, b.bits].map(widen));
        // The processor decides the direction, and a fold may take either.
        let [x, y] = if is_product { [a.bits.min(b.bits), a.bits.max(b.bits)] } else { [a.bits, b.bits] };
        let rounds_up = match is_inexact {
            FALSE => FALSE,
            _ => {
                let usual =
                    cx.world.input(Input::Opaque(Key::of(name).then(width.into()).then(scale.into())), 1, &[x, y]);
                if cx.side == Side::Source { cx.choose(Choice::Freeze, 0, usual) } else { usual }
            }
        };
        let result = g.add(below, g.zext(g.and(is_inexact, rounds_up), g.width(below)));
        let clamped = max(Signedness::Signed)(g, [min(Signedness::Signed)(g, [result, most]), least]);
        if !saturates {
            cx.ub(g.and(g.not(poison), g.ne(clamped, result)), "a fixed-point result does not fit");
        }
        Scalar::number(g.extract(if saturates { clamped } else { result }, 0, width), poison)
    }))
}
