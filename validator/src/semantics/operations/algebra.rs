//! The rewrites that `reassoc`, `contract` and `arcp` allow (LangRef, "Rewrite-based flags").
//!
//! The target computes as it is written. Under `reassoc`, the source takes the result of an operation of the target that
//! is the same rational function. Two functions are taken to be the same if they agree at one point of a large field.

use super::float::{Floats, REWRITING};
use crate::Side;
use crate::semantics::context::Context;
use crate::term::{Choice, FALSE, FloatOp, Format, Key, Rounding, Term};
use crate::value::Scalar;
use gepard_ir::{ApInt, BinaryOp, Flags};
use rustc_hash::FxHashMap;

/// It is far from any power of two, so that no two round constants are the same in the field.
const PRIME: u64 = 0xf2a7_4de4_52e6_bb13;
/// A rewrite may hand these on from the operations that all have them.
const CLAIMS: Flags = Flags::NNAN.union(Flags::NINF).union(Flags::NSZ);

/// An element of the field.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Residue(u64);

impl Residue {
    fn of(value: u128) -> Self {
        Self((value % u128::from(PRIME)) as u64)
    }

    fn add(self, other: Self) -> Self {
        Self::of(u128::from(self.0) + u128::from(other.0))
    }

    fn mul(self, other: Self) -> Self {
        Self::of(u128::from(self.0) * u128::from(other.0))
    }

    fn neg(self) -> Self {
        Self::of((PRIME - self.0).into())
    }

    fn pow(self, exponent: u64) -> Self {
        let step = |power: Self, bit: u32| power.mul(power).mul(if exponent >> bit & 1 == 1 { self } else { Self(1) });
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(Self(1), step)
    }

    fn div(self, other: Self) -> Option<Self> {
        (other.0 != 0).then(|| self.mul(other.pow(PRIME - 2)))
    }

    /// `None` unless the float is finite.
    fn of_float(format: Format, bits: &ApInt) -> Option<Self> {
        let (fraction, width) = (format.fraction(), format.bits() - 1 - format.fraction());
        let exponent = Some(bits.extract(fraction, width)).filter(|it| !it.is_ones())?.to_u64()?;
        let significand = Self::of(bits.zext(fraction).to_u128()? | u128::from(exponent > 0) << fraction);
        let unit = (1 << (width - 1)) - 1 + u64::from(fraction);
        let magnitude = significand.mul(Self(2).pow(exponent.max(1))).div(Self(2).pow(unit))?;
        Some(if bits.is_negative() { magnitude.neg() } else { magnitude })
    }
}

#[derive(Clone, Copy)]
pub enum Form {
    Binary(BinaryOp),
    Negation,
    MultiplyAdd,
}

/// A result, as a function of the values that no operation under `reassoc` computed.
#[derive(Clone, Copy)]
struct Expression {
    residue: Residue,
    /// Those values, as a Bloom filter.
    variables: u128,
    /// The claims that some operation makes in the target, and that all make in the source.
    claims: Flags,
    /// Where one of the target's claims is broken.
    broken: Term,
    /// Whether it has an operation under `reassoc`. A negation is exact, and only passes that on.
    is_free: bool,
}

/// A result of the target.
struct Offer {
    expression: Expression,
    /// Before its NaN was chosen.
    exact: Term,
    bits: Term,
}

/// What the target has computed.
#[derive(Default)]
pub struct Offers(FxHashMap<(Format, Residue), Vec<Offer>>);

/// What one run has computed.
#[derive(Default)]
pub struct Algebra {
    expressions: FxHashMap<Term, Expression>,
    operands: FxHashMap<(Format, Residue), Term>,
    /// The factors of the products that may be fused.
    products: FxHashMap<Term, [Term; 2]>,
    /// The rewrites that may not look into a value. Instructions with other flags may have given the same term.
    denied: FxHashMap<Term, Flags>,
}

impl Algebra {
    pub fn deny(&mut self, bits: Term, rewrites: Flags) {
        *self.denied.entry(bits).or_default() |= rewrites;
    }

    fn allows(&self, bits: Term, rewrite: Flags) -> bool {
        self.denied.get(&bits).is_none_or(|denied| !denied.contains(rewrite))
    }

    fn factors(&self, product: Term) -> Option<[Term; 2]> {
        self.products.get(&product).copied().filter(|_| self.allows(product, Flags::CONTRACT))
    }
}

fn expression(cx: &mut Context, format: Format, bits: Term) -> Expression {
    if let Some(&known) = cx.algebra.expressions.get(&bits).filter(|_| cx.algebra.allows(bits, Flags::REASSOC)) {
        return known;
    }
    let name = Key::of("variable").then(cx.g.up_to_nan(format, bits).number().into()).0;
    let number = cx.g.value(bits).and_then(|value| Residue::of_float(format, &value));
    let (residue, variables) = number.map_or((Residue::of(name.into()), 1 << (name % 128)), |number| (number, 0));
    cx.algebra.operands.insert((format, residue), bits);
    Expression {
        residue,
        variables,
        claims: if cx.side == Side::Source { CLAIMS } else { Flags::empty() },
        broken: FALSE,
        is_free: false,
    }
}

/// What `contract` and `arcp` let the source compute in place of `exact`.
pub fn fused_or_inverted(cx: &mut Context, floats: Floats, op: BinaryOp, [a, b]: [Term; 2], exact: Term) -> Term {
    let (g, format, nearest) = (cx.g, floats.format, Rounding::NearestEven);
    if cx.side == Side::Target || floats.flags.contains(Flags::REASSOC) {
        return exact;
    }
    let negated = |bits: Term, is_negated: bool| g.with_sign(format, bits, |sign| g.xor(sign, g.bool(is_negated)));
    let mut others = Vec::new();
    match op {
        BinaryOp::FDiv if floats.flags.contains(Flags::ARCP) => {
            others.push(floats.exact(g, FloatOp::Mul(nearest), &[a, reciprocal(cx, floats, b)]));
        }
        BinaryOp::FAdd | BinaryOp::FSub if floats.flags.contains(Flags::CONTRACT) => {
            let subtracts = op == BinaryOp::FSub;
            if let Some([x, y]) = cx.algebra.factors(a) {
                others.push(floats.exact(g, FloatOp::Fma, &[x, y, negated(b, subtracts)]));
            }
            if let Some([x, y]) = cx.algebra.factors(b) {
                others.push(floats.exact(g, FloatOp::Fma, &[negated(x, subtracts), y, a]));
            }
        }
        _ => {}
    }
    (0..).zip(others).fold(exact, |own, (tag, other)| {
        g.ite(cx.choose(Choice::Other, Key(tag).named("rewrite").0, FALSE), other, own)
    })
}

fn reciprocal(cx: &Context, floats: Floats, bits: Term) -> Term {
    floats.exact(cx.g, FloatOp::Div(Rounding::NearestEven), &[cx.g.constant(floats.format.encode(1.0)), bits])
}

/// The residues that an operation may have: its own, and that with a rounded reciprocal under `arcp`.
fn residues(cx: &Context, floats: Floats, form: Form, inputs: &[Scalar], parts: &[Expression]) -> Vec<Residue> {
    let of = |index: usize| parts[index].residue;
    let own = match form {
        Form::Binary(BinaryOp::FAdd) => Some(of(0).add(of(1))),
        Form::Binary(BinaryOp::FSub) => Some(of(0).add(of(1).neg())),
        Form::Binary(BinaryOp::FMul) => Some(of(0).mul(of(1))),
        Form::Binary(BinaryOp::FDiv) => of(0).div(of(1)),
        Form::Binary(_) => None,
        Form::Negation => Some(of(0).neg()),
        Form::MultiplyAdd => Some(of(0).mul(of(1)).add(of(2))),
    };
    let inverts =
        matches!(form, Form::Binary(BinaryOp::FDiv)) && floats.flags.contains(Flags::ARCP) && cx.side == Side::Source;
    let inverse = inverts.then(|| cx.g.value(reciprocal(cx, floats, inputs[1].bits))).flatten();
    own.into_iter()
        .chain(inverse.and_then(|it| Residue::of_float(floats.format, &it)).map(|it| of(0).mul(it)))
        .collect()
}

/// Notes the result of an operation, and returns the one that the run goes on with.
pub fn rewritten(cx: &mut Context, floats: Floats, form: Form, inputs: &[Scalar], exact: Term, own: Scalar) -> Scalar {
    let (g, format, world) = (cx.g, floats.format, cx.world);
    if matches!(form, Form::Binary(BinaryOp::FMul)) && floats.flags.contains(Flags::CONTRACT) {
        cx.algebra.products.insert(own.bits, [inputs[0].bits, inputs[1].bits]);
    }
    // An operation that changes nothing gives its operand's term.
    if cx.side == Side::Source && !matches!(form, Form::Negation) && inputs.iter().all(|it| it.bits != own.bits) {
        cx.algebra.deny(own.bits, REWRITING - floats.flags);
    }
    // Numbers are no functions. A counterexample is one on which nothing is rounded.
    if world.is_concrete() || !world.pair.reassociates {
        return own;
    }
    let parts: Vec<Expression> = inputs.iter().map(|input| expression(cx, format, input.bits)).collect();
    let residues = residues(cx, floats, form, inputs, &parts);
    let Some(&residue) = residues.first() else { return own };
    let is_negation = matches!(form, Form::Negation);
    let is_open = floats.flags.contains(Flags::REASSOC) || is_negation;
    let is_free = floats.flags.contains(Flags::REASSOC) || (is_negation && parts[0].is_free);
    let variables = parts.iter().fold(0, |all, part| all | part.variables);
    let claims = parts.iter().map(|part| part.claims);
    let (mut made, mut result) =
        (Expression { residue, variables, claims: floats.flags & CLAIMS, broken: FALSE, is_free }, own);
    if cx.side == Side::Target {
        made.claims = claims.fold(made.claims, Flags::union);
        let values = inputs.iter().chain([&own]).map(|it| floats.rules_out(g, it.bits));
        made.broken = g.any(values.chain(parts.iter().map(|part| part.broken)));
        let offer = Offer { expression: made, exact, bits: own.bits };
        world.offers.borrow_mut().0.entry((format, residue)).or_default().push(offer);
    } else if is_open {
        made.claims = if is_negation { parts[0].claims } else { claims.fold(made.claims, Flags::intersection) };
        if made.is_free {
            (made.residue, result) = adopt(cx, format, &residues, made, exact, own).unwrap_or((residue, own));
        }
    }
    if is_open && !g.is_const(result.bits) && !cx.algebra.operands.contains_key(&(format, made.residue)) {
        cx.algebra.expressions.entry(result.bits).or_insert(made);
    }
    result
}

/// The result that the target has for the expression, or else the operand or the number that it comes to.
fn adopt(
    cx: &Context,
    format: Format,
    residues: &[Residue],
    made: Expression,
    exact: Term,
    own: Scalar,
) -> Option<(Residue, Scalar)> {
    let (g, offers) = (cx.g, cx.world.offers.borrow());
    let is_allowed =
        |it: &&Offer| made.claims.contains(it.expression.claims) && it.expression.variables & !made.variables == 0;
    let offered = residues.iter().filter_map(|&residue| offers.0.get(&(format, residue))).flatten().filter(is_allowed);
    if let Some(offer) = offered.max_by_key(|offer| offer.exact == exact) {
        return Some((offer.expression.residue, Scalar::number(offer.bits, g.or(own.poison, offer.expression.broken))));
    }
    let number = [0.0, 1.0, -1.0]
        .map(|it| format.encode(it))
        .into_iter()
        .find(|it| Residue::of_float(format, it) == Some(made.residue));
    let bits = number.map(|it| g.constant(it)).or(cx.algebra.operands.get(&(format, made.residue)).copied())?;
    Some((made.residue, Scalar { bits, ..own }))
}
