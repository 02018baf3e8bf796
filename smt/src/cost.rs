//! What operations cost, so that one which the budget cannot pay for is refused before it is built.

use crate::term::Signedness::{Signed, Unsigned};
use crate::term::{FloatOp, Format, Graph, Kind, Node, Term};

/// Narrower products and quotients cost too little to be worth hiding.
const MIN_COSTLY_BITS: u32 = 9;
/// Narrower products, quotients and shifts by a variable have a small diagram.
const EXACT_BITS: u32 = 5;
/// The same, when the factor or the divisor is a constant.
const EXACT_BITS_BY_CONSTANT: u32 = 11;
/// A wider product with a constant is exact if the constant's odd part has at most this many bits.
const SMALL_FACTOR_BITS: u32 = 6;

/// Whether a decision diagram takes a term for a variable.
pub fn is_opaque(g: &Graph, node: &Node) -> bool {
    let is_wide = || g.width(node.args[0]) > EXACT_BITS;
    match node.kind {
        Kind::Apply(_) | Kind::Float(..) | Kind::NanOr(_) => true,
        Kind::Mul => match g.value(node.args[0]).map(|factor| factor.abs()) {
            Some(factor) => {
                node.width > EXACT_BITS_BY_CONSTANT
                    && factor.active_bits() - factor.trailing_zeros() > SMALL_FACTOR_BITS
            }
            None => is_wide(),
        },
        Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem if g.is_const(node.args[1]) => {
            node.width > EXACT_BITS_BY_CONSTANT
        }
        Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem | Kind::MulOverflows(_) => is_wide(),
        Kind::Shl | Kind::LShr | Kind::AShr => is_wide(),
        _ => false,
    }
}

/// Whether an operation is costly enough to be left uninterpreted until a model shows that it matters.
pub fn is_costly(g: &Graph, node: &Node) -> bool {
    let wide = || g.width(node.args[0]) >= MIN_COSTLY_BITS;
    match node.kind {
        Kind::Mul => wide() && !g.is_const(node.args[0]),
        Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem | Kind::MulOverflows(_) => wide(),
        Kind::Float(..) => true,
        _ => false,
    }
}

/// About how many gates Z3 makes for a node. The factors were measured; our own circuits have about half as many.
pub fn gates(g: &Graph, node: &Node) -> u64 {
    let first = match (&node.kind, node.args.first()) {
        (Kind::Const(_), _) => return 0,
        (_, None) => return node.width.into(),
        (_, Some(&first)) => first,
    };
    let width = u64::from(g.width(first).max(node.width));
    let steps = node.args.len() as u64 - 1;
    let active = |index: usize| u64::from(g.active_bits(node.args[index]));
    match node.kind {
        Kind::Const(_) | Kind::Not | Kind::Concat | Kind::Extract(_) | Kind::SExt => 0,
        Kind::Apply(_) | Kind::Ite | Kind::Eq => width,
        Kind::And | Kind::Xor => width * steps,
        Kind::Ult | Kind::Slt | Kind::NanOr(_) => 4 * width,
        Kind::Add => 6 * width * steps,
        Kind::Mul => match g.value(first) {
            Some(factor) => 6 * active(1) * u64::from(factor.abs().count_ones()) + 2 * width,
            None if steps == 1 => (7 * active(0) * active(1)).min(3 * width * width),
            None => 3 * width * width * steps,
        },
        Kind::MulOverflows(Unsigned) => 7 * active(0) * active(1),
        Kind::MulOverflows(Signed) => 10 * width * width,
        Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem if g.is_const(node.args[1]) => 4 * width * active(0),
        Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem => 7 * width * width,
        Kind::Shl | Kind::LShr | Kind::AShr => width * u64::from(width.ilog2() + 2),
        Kind::Float(op, kind) => significand_gates(g, op, kind, &node.args) + 80 * width,
    }
}

/// The part of a floating-point operation that is quadratic in its precision.
fn significand_gates(g: &Graph, op: FloatOp, format: Format, args: &[Term]) -> u64 {
    let precision = u64::from(format.fraction()) + 1;
    let set_bits =
        |&arg: &Term| g.value(arg).map_or(precision, |it| u64::from(it.zext(format.fraction()).count_ones()) + 1);
    match op {
        FloatOp::Mul(_) | FloatOp::Fma => 7 * precision * set_bits(&args[0]).min(set_bits(&args[1])),
        FloatOp::Div(_) if g.is_const(args[1]) => 18 * precision * precision,
        FloatOp::Div(_) | FloatOp::Rem => 37 * precision * precision,
        FloatOp::Sqrt => 6 * precision * precision,
        FloatOp::Add(_) | FloatOp::Round(_) | FloatOp::Convert(_) | FloatOp::FromInt(_) | FloatOp::ToInt(_) => 0,
    }
}

/// The number of terms, where a wide one counts as many as it takes to hold its value.
pub fn weight(g: &Graph, terms: &[Term]) -> u64 {
    terms.iter().map(|&term| u64::from(g.width(term).div_ceil(128))).sum()
}
