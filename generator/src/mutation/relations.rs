//! New integer constants that stand to each other, and to the widths, as the old ones did.
//!
//! A fold's test does not say which relations the fold checks. So each constant is explained by one of those that hold,
//! drawn at random, and then follows from the others. A few draws keep all that matter.

use super::find::{self, Use};
use crate::builder::Builder;
use crate::builder::constants::numbers;
use gepard_ir::{ConstKind, Value};

/// A number from another, and the width of the result.
type Unary = fn(i128, i128) -> Option<i128>;
type Binary = fn(i128, i128) -> Option<i128>;

fn power(exponent: i128) -> Option<i128> {
    match exponent {
        0..128 => Some(1 << exponent),
        128 => Some(0),
        _ => None,
    }
}

fn low_mask(bits: i128) -> Option<i128> {
    Some(power(bits)?.wrapping_sub(1))
}

const UNARY: &[Unary] = &[
    |a, _| Some(a),
    |a, _| Some(a.wrapping_add(1)),
    |a, _| Some(a.wrapping_sub(1)),
    |a, _| Some(a.wrapping_neg()),
    |a, _| Some(!a),
    |a, _| Some(a << 1),
    |a, _| Some(a >> 1),
    |a, _| Some((a << 1).wrapping_add(1)),
    |a, _| power(a),
    |a, _| low_mask(a),
    |a, _| Some(!low_mask(a)?),
    |a, _| power(a.checked_sub(1)?),
    |a, _| low_mask(a.checked_sub(1)?),
    |a, _| Some(!low_mask(a.checked_sub(1)?)?),
    |a, _| (a != 0).then(|| a.trailing_zeros().into()),
    |a, _| (a > 0).then(|| i128::from(a.ilog2()) + 1),
    |a, width| width.checked_sub(a),
    |a, width| (width - 1).checked_sub(a),
    |a, width| low_mask(width.checked_sub(a)?),
    |a, width| Some(!low_mask(width.checked_sub(a)?)?),
    |a, width| power((width - 1).checked_sub(a)?),
    |a, width| Some(a ^ power(width - 1)?),
    // Where a sum or a product with the other number starts to wrap.
    |a, width| Some(power(width - 1)?.wrapping_sub(a)),
    |a, width| low_mask(width - 1)?.checked_div(a),
    |a, width| Some((low_mask(width)? as u128).checked_div(a as u128)? as i128),
];

const BINARY: &[Binary] = &[
    |a, b| Some(a.wrapping_add(b)),
    |a, b| Some(a.wrapping_sub(b)),
    |a, b| Some(a.wrapping_mul(b)),
    |a, b| a.checked_div(b),
    |a, b| Some(a & b),
    |a, b| Some(a | b),
    |a, b| Some(a ^ b),
    |a, b| a.checked_shl(b.try_into().ok()?),
    |a, b| a.checked_shr(b.try_into().ok()?),
];

/// The constants beyond this many keep their values.
const MOST_CONSTANTS: usize = 12;

/// A width or a constant, before and after.
#[derive(Clone, Copy)]
struct Term {
    old: i128,
    new: i128,
    is_width: bool,
}

fn signed(number: i128, bits: u32) -> i128 {
    number << (128 - bits) >> (128 - bits)
}

fn unsigned(number: i128, bits: u32) -> i128 {
    ((number as u128) << (128 - bits) >> (128 - bits)) as i128
}

/// The integers and splats of the function, in a random order.
fn constants(b: &Builder) -> Vec<(Use, i128)> {
    let is_even = |at: &Use| match at.old.value {
        Value::Const(id) => match &b.module.consts[id].kind {
            ConstKind::Aggregate(lanes) => lanes.iter().all(|lane| *lane == lanes[0]),
            _ => true,
        },
        _ => false,
    };
    let uses = find::uses(b, |at| at.old.ty.is_int() && at.old.ty.bits() > 1 && is_even(at));
    let mut found: Vec<_> = uses.into_iter().filter_map(|at| Some((at, find::number_of(b, at.old)?))).collect();
    for index in 1..found.len() {
        found.swap(index, b.dice.below(index as u32 + 1) as usize);
    }
    found.truncate(MOST_CONSTANTS);
    found
}

fn widths(b: &Builder) -> Vec<u32> {
    let values =
        b.function.instructions().flat_map(|(id, inst)| inst.operands.iter().copied().chain([Value::Inst(id)]));
    let types = values.filter_map(|value| b.plain(value)).map(|value| value.ty);
    let mut widths: Vec<u32> = types.filter(|ty| ty.is_int() && ty.bits() > 1).map(|ty| ty.bits()).collect();
    widths.sort_unstable();
    widths.dedup();
    widths
}

/// New values for the constants, for when each width has become `new_width` of it. One that follows from no other is drawn
/// afresh with the given chance, and is otherwise left out.
pub fn redraw(b: &mut Builder, new_width: impl Fn(u32) -> u32, percent: u32) -> Vec<(Use, i128)> {
    let width = |bits: u32| Term { old: bits.into(), new: new_width(bits).into(), is_width: true };
    let mut terms: Vec<Term> = widths(b).into_iter().map(width).collect();
    let mut drawn = Vec::new();
    for (at, old) in constants(b) {
        let (old_bits, bits) = (at.old.ty.bits(), new_width(at.old.ty.bits()));
        // These mostly are part of the pattern.
        let is_fixed = (-1..=1).contains(&old) && b.dice.chance(80);
        let new = match derived(b, old, old_bits, bits, &terms) {
            _ if is_fixed => old,
            Some(new) => new,
            None if b.dice.chance(percent) => alike(b, old, old_bits, bits),
            None => gepard_ir::ApInt::from_i128(old_bits, old).rescaled(bits).to_i128().unwrap_or(old),
        };
        drawn.push((at, new));
        terms.push(Term { old, new: signed(new, bits), is_width: false });
        if old < 0 {
            terms.push(Term { old: unsigned(old, old_bits), new: unsigned(new, bits), is_width: false });
        }
    }
    drawn
}

/// What one of the formulas that gave `old` gives now. The simpler ones are the likelier to be meant.
fn derived(b: &Builder, old: i128, old_bits: u32, bits: u32, terms: &[Term]) -> Option<i128> {
    let explains = |number: Option<i128>| number.is_some_and(|number| signed(number, old_bits) == old);
    let unary = |formulas: &[Unary], terms: &[Term]| -> Vec<i128> {
        let pairs = formulas.iter().flat_map(|formula| terms.iter().map(move |term| (formula, term)));
        let fitting = pairs.filter(|(formula, term)| explains(formula(term.old, old_bits.into())));
        fitting.filter_map(|(formula, term)| formula(term.new, bits.into())).collect()
    };
    let numbers: Vec<Term> = terms.iter().copied().filter(|term| !term.is_width).collect();
    let mut binary = Vec::new();
    for (left, right) in terms.iter().flat_map(|left| terms.iter().map(move |right| (left, right))) {
        let fitting = BINARY.iter().filter(|formula| explains(formula(left.old, right.old)));
        binary.extend(fitting.filter_map(|formula| formula(left.new, right.new)));
    }
    let tiers =
        [(85, unary(&UNARY[..1], &numbers)), (60, unary(UNARY, &numbers)), (50, unary(UNARY, terms)), (35, binary)];
    tiers.into_iter().find_map(|(percent, found)| b.dice.any(found.into_iter()).filter(|_| b.dice.chance(percent)))
}

/// A number of the same kind as `old`, or one that agrees with it in all that a narrower integer of C++ holds.
fn alike(b: &mut Builder, old: i128, old_bits: u32, bits: u32) -> i128 {
    let some_power = 1_i128 << b.dice.pick(&[b.dice.below(bits), b.dice.below(bits), bits - 1, 0]);
    let is_power = |number: i128| unsigned(number, old_bits).count_ones() == 1;
    let lift = b.dice.any([8, 16, 31, 32, 63, 64].into_iter().filter(|&kept| kept < bits).rev().take(3));
    let kinds = [
        (40 * u32::from(is_power(old)), some_power),
        (40 * u32::from(is_power(old.wrapping_add(1))), some_power.wrapping_sub(1)),
        (40 * u32::from(is_power(old.wrapping_neg())), some_power.wrapping_neg()),
        (40 * u32::from((0..old_bits.into()).contains(&old)), numbers::amount(b, bits.max(2))),
        (15 * u32::from(lift.is_some()), old.wrapping_add(b.dice.pick(&[1, 1, -1]) << lift.unwrap_or(0))),
        (45, numbers::any(b, bits)),
    ];
    b.dice.weighted(&kinds)
}

fn set(b: &mut Builder, at: Use, number: i128) {
    b.function.insts[at.user].operands[at.position] = b.int(at.old.ty, number).value;
}

pub fn renumber(b: &mut Builder) -> Option<()> {
    let percent = b.dice.pick(&[50, 100]);
    redraw(b, |bits| bits, percent).into_iter().for_each(|(at, number)| set(b, at, number));
    Some(())
}

/// Puts one constant into a new relation with the others, or just beside one.
pub fn relate(b: &mut Builder) -> Option<()> {
    let constants = constants(b);
    let (&(at, old), others) = constants.split_first()?;
    let (bits, widths) = (at.old.ty.bits(), widths(b));
    let term = || match b.dice.any(others.iter()).filter(|_| b.dice.chance(80)) {
        Some(&(other, number)) if b.dice.chance(30) => Some(unsigned(number, other.old.ty.bits())),
        Some(&(_, number)) => Some(number),
        None => b.dice.any(widths.iter()).map(|&width| width.into()),
    };
    let number = if b.dice.chance(75) {
        b.dice.pick(UNARY)(term()?, bits.into())?
    } else {
        b.dice.pick(BINARY)(term()?, term()?)?
    };
    let (number, together) = (number.wrapping_add(b.dice.pick(&[0, 0, 0, 1, -1])), b.dice.chance(50));
    let twins = others.iter().filter(|(other, value)| together && *value == old && other.old.ty == at.old.ty);
    twins.map(|twin| twin.0).chain([at]).for_each(|at| set(b, at, number));
    Some(())
}
