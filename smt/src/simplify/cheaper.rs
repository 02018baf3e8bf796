//! Cheaper forms of costly operations.

use crate::term::{FALSE, FloatOp, Format, Graph, Kind, Node, Rounding, Term};
use gepard_apint::ApInt;

/// An equal term that is cheaper to solve.
pub fn cheaper(g: &Graph, node: &Node) -> Option<Term> {
    match node.kind {
        Kind::Float(op, kind) => on_magnitudes(g, op, kind, &node.args),
        _ => cheaper_division(g, node),
    }
}

/// A floating-point product or quotient as its sign and the operation on magnitudes, which is then one term wherever a
/// pass only moved signs.
fn on_magnitudes(g: &Graph, op: FloatOp, format: Format, args: &[Term]) -> Option<Term> {
    let (FloatOp::Mul(mode) | FloatOp::Div(mode), &[a, b]) = (op, args) else { return None };
    let apply = |op: FloatOp, a: Term, b: Term| g.float(op, format, format.bits(), &[a, b]);
    if let (FloatOp::Div(_), Some(reciprocal)) = (op, g.value(b).and_then(|divisor| format.exact_reciprocal(&divisor)))
    {
        let product = FloatOp::Mul(mode);
        let factor = g.constant(reciprocal);
        return on_magnitudes(g, product, format, &[a, factor]).or_else(|| Some(apply(product, a, factor)));
    }
    if matches!(mode, Rounding::Up | Rounding::Down) || (g.sign(a) == FALSE && g.sign(b) == FALSE) {
        return None;
    }
    let magnitude = |term: Term| g.extract(term, 0, format.bits() - 1);
    let [left, right] = [a, b].map(|operand| g.zext(magnitude(operand), format.bits()));
    let positive = apply(op, left, right);
    let sign = g.and(g.not(g.is_nan(format, positive)), g.xor(g.sign(a), g.sign(b)));
    Some(g.concat(&[sign, magnitude(positive)]))
}

/// A narrower division, or shifts in place of one by a power of two.
fn cheaper_division(g: &Graph, node: &Node) -> Option<Term> {
    let (Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem, &[a, b]) = (&node.kind, &node.args[..]) else {
        return None;
    };
    let width = node.width;
    let is_quotient = matches!(node.kind, Kind::UDiv | Kind::SDiv);
    let is_signed = matches!(node.kind, Kind::SDiv | Kind::SRem);
    let active = g.active_bits(a).max(g.active_bits(b)).max(1);
    if active < width {
        let kind = if is_quotient { Kind::UDiv } else { Kind::URem };
        let narrow = g.zext(g.divide(kind, g.zext(a, active), g.zext(b, active)), width);
        return Some(if is_quotient { g.ite(g.is_zero(b), g.ones(width), narrow) } else { narrow });
    }
    if let Some(shift) =
        g.args_if(b, &Kind::Shl).filter(|args| node.kind == Kind::UDiv && g.value_u64(args[0]) == Some(1))
    {
        return Some(g.ite(g.is_zero(b), g.ones(width), g.shift(Kind::LShr, a, shift[1])));
    }
    let divisor = g.value(b).filter(|value| is_signed && value.abs().count_ones() == 1)?;
    // The shift rounds down, and so is already right if the division is exact.
    let power = divisor.trailing_zeros();
    let low = g.and(a, g.constant(divisor.abs().sub(&ApInt::new(width, 1))));
    let rounds_up = g.and(g.sign(a), g.not(g.is_zero(low)));
    if !is_quotient {
        return Some(g.ite(rounds_up, g.sub(low, g.constant(divisor.abs())), low));
    }
    let quotient = g.add(g.shift(Kind::AShr, a, g.int(width, power.into())), g.zext(rounds_up, width));
    Some(if divisor.is_negative() { g.neg(quotient) } else { quotient })
}
