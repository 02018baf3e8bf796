//! Integers and floats. Folds turn on boundaries and on relations between constants, which random numbers never hit.

use crate::builder::Builder;
use gepard_ir::{ApInt, FloatKind};

/// The integers of the function so far, to derive related ones from.
#[derive(Default)]
pub struct Numbers {
    earlier: Vec<i128>,
}

impl FromIterator<i128> for Numbers {
    fn from_iter<I: IntoIterator<Item = i128>>(numbers: I) -> Self {
        Self { earlier: numbers.into_iter().collect() }
    }
}

/// A way to choose an integer of a given width.
pub type DrawNumber = fn(&mut Builder, u32) -> i128;

#[derive(Clone, Copy)]
enum NumberKind {
    Tiny,
    Power,
    LowMask,
    HighMask,
    NearSignBit,
    Small,
    Any,
    Related,
}

/// A number of `bits` bits, sign-extended.
pub fn any(b: &mut Builder, bits: u32) -> i128 {
    let dice = b.dice;
    let power = 1i128 << dice.below(bits);
    let sign = 1i128 << (bits - 1);
    let kinds = {
        use NumberKind::*;
        [(18, Tiny), (12, Power), (8, LowMask), (8, HighMask), (9, NearSignBit), (12, Small), (6, Any), (27, Related)]
    };
    let number = match dice.weighted(&kinds) {
        NumberKind::Tiny => dice.pick(&[1, -1, 1, -1, 0, 2]),
        NumberKind::Power => power,
        NumberKind::LowMask => power.wrapping_sub(1),
        NumberKind::HighMask => power.wrapping_neg(),
        NumberKind::NearSignBit => sign.wrapping_add(dice.pick(&[0, -1, 0, -1, 1, -2])),
        NumberKind::Small => i128::from(dice.below(24)) - 8,
        NumberKind::Any => dice.bits(bits) as i128,
        NumberKind::Related => match dice.recent(b.state.numbers.earlier.iter()) {
            Some(&earlier) => related(b, earlier, bits),
            None => i128::from(bits) - i128::from(dice.below(2)),
        },
    };
    let number = number << (128 - bits) >> (128 - bits);
    b.state.numbers.earlier.push(number);
    number
}

pub fn related(b: &Builder, number: i128, bits: u32) -> i128 {
    let amount = number.rem_euclid(bits.into());
    b.dice.pick(&[
        number,
        number,
        number.wrapping_add(1),
        number.wrapping_sub(1),
        number.wrapping_neg(),
        !number,
        number << 1,
        number >> 1,
        1 << amount,
        !(-1 << amount),
        number ^ 1 << (bits - 1),
    ])
}

pub fn nonzero(b: &mut Builder, bits: u32) -> i128 {
    match any(b, bits) {
        0 => 3,
        number => number,
    }
}

/// A shift amount that is in range.
pub fn amount(b: &mut Builder, bits: u32) -> i128 {
    let width = i128::from(bits);
    let earlier = b.state.numbers.earlier.last().copied().unwrap_or(1).rem_euclid(width);
    let any = i128::from(b.dice.between(1, bits - 1));
    let amount = b.dice.pick(&[any, any, any, 1, width - 1, width / 2, earlier, width - earlier]) % width;
    b.state.numbers.earlier.push(amount);
    amount
}

pub fn fraction_bits(kind: FloatKind) -> u32 {
    match kind {
        FloatKind::Half => 10,
        FloatKind::BFloat => 7,
        FloatKind::Float => 23,
        _ => 52,
    }
}

pub fn float_bits(b: &Builder, kind: FloatKind) -> ApInt {
    let fraction_bits = fraction_bits(kind);
    let top = (1u128 << (kind.bits() - 1 - fraction_bits)) - 1;
    let one = top / 2;
    let half = 1u128 << (fraction_bits - 1);
    let full = (1u128 << fraction_bits) - 1;
    let (exponent, fraction) = b.dice.weighted(&[
        (8, (0, 0)),
        (6, (one, 0)),
        (3, (one + 1, 0)),
        (2, (one - 1, 0)),
        (3, (top, 0)),
        (1, (top, half)),
        (1, (0, 1)),
        (1, (1, 0)),
        (1, (top - 1, full)),
        (3, (one + u128::from(b.dice.below(16)), 0)),
        (4, (one + u128::from(b.dice.below(8)), b.dice.bits(3) << (fraction_bits - 3))),
    ]);
    let sign = u128::from(b.dice.chance(40));
    ApInt::new(kind.bits(), sign << (kind.bits() - 1) | exponent << fraction_bits | fraction)
}
