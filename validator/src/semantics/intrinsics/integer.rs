//! The integer intrinsics and their reductions.

use crate::semantics::context::Context;
use crate::semantics::operations::integer::{binary, less, shifts_too_far, shl_overflows};
use crate::term::{FALSE, Graph, Kind, Signedness, Term};
use crate::value::{Scalar, Value};
use gepard_ir::{ApInt, BinaryOp, Flags};

#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
}

impl Arithmetic {
    fn wrapped(self, g: &Graph, [a, b]: [Term; 2]) -> Term {
        match self {
            Self::Add => g.add(a, b),
            Self::Sub => g.sub(a, b),
            Self::Mul => g.mul(a, b),
        }
    }

    fn overflows(self, g: &Graph, signedness: Signedness, [a, b]: [Term; 2]) -> Term {
        match self {
            Self::Add => g.add_overflows(signedness, a, b),
            Self::Sub => g.sub_overflows(signedness, a, b),
            Self::Mul => g.mul_overflows(signedness, a, b),
        }
    }
}

/// The most or the least significant end of a number.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Top,
    Bottom,
}

/// What an operation does to the bits of one lane of each of its `N` operands.
pub trait BitOp<const N: usize>: Fn(&Graph, [Term; N]) -> Term {}

impl<const N: usize, F: Fn(&Graph, [Term; N]) -> Term> BitOp<N> for F {}

/// Applies `op` to each lane of the first `N` operands. The result is poison where one of them is.
pub fn each<const N: usize>(cx: &mut Context, args: &[Value], op: impl Fn(&Graph, [Term; N]) -> Term) -> Value {
    let g = cx.g;
    cx.lanewise(std::array::from_fn(|index| &args[index][..]), |_, inputs: [Scalar; N]| {
        Scalar::number(op(g, inputs.map(|input| input.bits)), g.any(inputs.map(|input| input.poison)))
    })
}

pub fn count_ones(g: &Graph, [value]: [Term; 1]) -> Term {
    g.zext(narrow_count_of_ones(g, value), g.width(value))
}

fn narrow_count_of_ones(g: &Graph, value: Term) -> Term {
    let width = g.width(value);
    if width == 1 {
        return value;
    }
    let halves = [g.extract(value, 0, width / 2), g.extract(value, width / 2, width - width / 2)];
    let [low, high] = halves.map(|half| g.zext(narrow_count_of_ones(g, half), width.ilog2() + 1));
    g.add(low, high)
}

/// The number of zeros between an end and the first one, in as few bits as it takes.
pub fn zeros_at(g: &Graph, end: End, value: Term) -> Term {
    let width = g.width(value);
    let count = |zeros: u32| g.int(width.ilog2() + 1, zeros.into());
    (0..width).rev().fold(count(width), |more, zeros| {
        g.ite(g.extract(value, if end == End::Top { width - 1 - zeros } else { zeros }, 1), count(zeros), more)
    })
}

pub fn count_zeros(cx: &mut Context, end: End, args: &[Value]) -> Value {
    let (g, zero_is_poison) = (cx.g, args[1][0].bits);
    cx.lanewise([&args[0]], |_, [input]| {
        let (count, broken) = (zeros_at(g, end, input.bits), g.and(zero_is_poison, g.is_zero(input.bits)));
        Scalar::number(g.zext(count, g.width(input.bits)), g.or(input.poison, broken))
    })
}

pub fn abs(cx: &mut Context, value: &Value, least_is_poison: Term) -> Value {
    let g = cx.g;
    cx.lanewise([value], |_, [Scalar { bits, poison, .. }]| {
        let is_least = g.eq(bits, g.constant(ApInt::signed_min(g.width(bits))));
        Scalar::number(g.ite(g.sign(bits), g.neg(bits), bits), g.or(poison, g.and(least_is_poison, is_least)))
    })
}

/// Reverses the order of the groups of `unit` bits.
pub fn reverse(unit: u32) -> impl BitOp<1> {
    move |g: &Graph, [value]: [Term; 1]| {
        g.concat(&(0..g.width(value) / unit).map(|index| g.extract(value, index * unit, unit)).collect::<Vec<_>>())
    }
}

/// Operands are put in one order, so that both of theirs give one term.
pub fn min(signedness: Signedness) -> impl BitOp<2> {
    move |g: &Graph, [a, b]: [Term; 2]| g.ite(less(g, signedness, a.min(b), a.max(b)), a.min(b), a.max(b))
}

pub fn max(signedness: Signedness) -> impl BitOp<2> {
    move |g: &Graph, [a, b]: [Term; 2]| g.ite(less(g, signedness, a.min(b), a.max(b)), a.max(b), a.min(b))
}

/// -1, 0 or 1, in `width` bits.
pub fn order(signedness: Signedness, width: u32) -> impl BitOp<2> {
    move |g: &Graph, [a, b]: [Term; 2]| g.ite(less(g, signedness, a, b), g.ones(width), g.zext(g.ne(a, b), width))
}

/// A signed overflow always goes the way of the left operand's sign.
fn signed_limit(g: &Graph, left: Term) -> Term {
    let width = g.width(left);
    g.ite(g.sign(left), g.constant(ApInt::signed_min(width)), g.constant(ApInt::signed_max(width)))
}

pub fn saturating(signedness: Signedness, op: Arithmetic) -> impl BitOp<2> {
    move |g: &Graph, both @ [left, _]: [Term; 2]| {
        let (wrapped, overflows) = (op.wrapped(g, both), op.overflows(g, signedness, both));
        let limit = match signedness {
            Signedness::Signed => signed_limit(g, left),
            Signedness::Unsigned if op == Arithmetic::Sub => g.zero(g.width(left)),
            Signedness::Unsigned => g.ones(g.width(left)),
        };
        g.ite(overflows, limit, wrapped)
    }
}

pub fn saturating_shift(cx: &mut Context, signedness: Signedness, args: &[Value]) -> Value {
    let g = cx.g;
    cx.lanewise([&args[0], &args[1]], |_, [value, amount]| {
        let overflows = shl_overflows(g, signedness, value.bits, amount.bits);
        let limit = if signedness.is_signed() { signed_limit(g, value.bits) } else { g.ones(g.width(value.bits)) };
        let bits = g.ite(overflows, limit, g.shift(Kind::Shl, value.bits, amount.bits));
        Scalar::number(bits, g.any([value.poison, amount.poison, shifts_too_far(g, amount.bits)]))
    })
}

pub fn with_overflow(cx: &mut Context, signedness: Signedness, op: Arithmetic, args: &[Value]) -> Value {
    let mut result = each(cx, args, |g, both| op.wrapped(g, both));
    result.extend(each(cx, args, |g, both| op.overflows(g, signedness, both)));
    result
}

/// Shifts two joined numbers towards an end, and keeps the half at that end.
pub fn funnel_shift(end: End) -> impl BitOp<3> {
    move |g: &Graph, [high, low, amount]: [Term; 3]| {
        let (width, is_left) = (g.width(high), end == End::Top);
        let amount = if width == 1 { FALSE } else { g.divide(Kind::URem, amount, g.int(width, width.into())) };
        let both = g.concat(&[high, low]);
        if let Some(amount) = g.value_u64(amount) {
            return g.extract(both, if is_left { width - amount as u32 } else { amount as u32 }, width);
        }
        let shifted = g.shift(if is_left { Kind::Shl } else { Kind::LShr }, both, g.zext(amount, 2 * width));
        g.extract(shifted, if is_left { width } else { 0 }, width)
    }
}

pub fn reduce(g: &Graph, vector: &[Scalar], op: impl BitOp<2>) -> Value {
    let step = |all: Scalar, lane: &Scalar| Scalar::number(op(g, [all.bits, lane.bits]), g.or(all.poison, lane.poison));
    [vector[1..].iter().fold(vector[0], step)].into()
}

pub fn reduce_by(cx: &mut Context, op: BinaryOp, vector: &[Scalar]) -> Value {
    [vector[1..].iter().fold(vector[0], |all, &lane| binary(cx, op, Flags::empty(), [all, lane]))].into()
}

pub fn carryless_product(g: &Graph, [a, b]: [Term; 2]) -> Term {
    let (width, [a, b]) = (g.width(a), [a.min(b), a.max(b)]);
    let partial =
        |bit: u32| g.ite(g.extract(b, bit, 1), g.shift(Kind::Shl, a, g.int(width, bit.into())), g.zero(width));
    (0..width).fold(g.zero(width), |all, bit| g.xor(all, partial(bit)))
}

/// Packs the bits under the mask at the bottom.
pub fn gather_bits(g: &Graph, [value, mask]: [Term; 2]) -> Term {
    let width = g.width(value);
    (0..width).rev().fold(g.zero(width), |higher, bit| {
        g.ite(g.extract(mask, bit, 1), g.zext(g.concat(&[higher, g.extract(value, bit, 1)]), width), higher)
    })
}

/// Spreads the bottom bits under the mask.
pub fn scatter_bits(g: &Graph, [value, mask]: [Term; 2]) -> Term {
    let (width, mut rest, mut bits) = (g.width(value), value, Vec::new());
    for is_set in (0..width).map(|bit| g.extract(mask, bit, 1)) {
        bits.push(g.and(is_set, g.extract(rest, 0, 1)));
        rest = g.ite(is_set, g.shift(Kind::LShr, rest, g.int(width, 1)), rest);
    }
    bits.reverse();
    g.concat(&bits)
}

/// The operation of a reduction or of a target's intrinsic, by its usual name.
pub fn named(name: &str) -> Option<fn(&Graph, [Term; 2]) -> Term> {
    use Signedness::{Signed, Unsigned};
    Some(match name {
        "add" => |g, [a, b]| g.add(a, b),
        "sub" => |g, [a, b]| g.sub(a, b),
        "mul" => |g, [a, b]| g.mul(a, b),
        "and" => |g, [a, b]| g.and(a, b),
        "or" | "orr" => |g, [a, b]| g.or(a, b),
        "xor" | "eor" => |g, [a, b]| g.xor(a, b),
        "smin" => |g, both| min(Signed)(g, both),
        "smax" => |g, both| max(Signed)(g, both),
        "umin" => |g, both| min(Unsigned)(g, both),
        "umax" => |g, both| max(Unsigned)(g, both),
        _ => return None,
    })
}
