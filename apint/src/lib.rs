//! Fixed-width integers of any width, with the wrapping arithmetic of SMT-LIB's bit vectors.

use num_bigint::{BigInt, BigUint, Sign};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// An integer of `width` bits. Binary operations need equal widths. Division by zero and overlong shifts give
/// SMT-LIB's results, so that concrete and symbolic evaluation agree.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ApInt {
    width: u32,
    bits: Repr,
}

/// `Big` is used exactly above 128 bits, so derived equality holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Repr {
    Small([u64; 2]),
    Big(Box<BigUint>),
}

macro_rules! bitwise {
    ($($visibility:vis $name:ident: $small:expr, $big:expr;)*) => {$(
        $visibility fn $name(&self, other: &Self) -> Self {
            debug_assert_eq!(self.width, other.width);
            match (self.small(), other.small()) {
                (Some(a), Some(b)) => Self::new(self.width, $small(a, b)),
                _ => Self::from_unsigned(self.width, $big(self.to_unsigned(), other.to_unsigned())),
            }
        }
    )*};
}

impl ApInt {
    /// `value`, truncated or zero-extended.
    pub fn new(width: u32, value: u128) -> Self {
        if width > 128 {
            return Self { width, bits: Repr::Big(Box::new(value.into())) };
        }
        let value = value & u128::MAX.checked_shr(128 - width).unwrap_or(0);
        Self { width, bits: Repr::Small([value as u64, (value >> 64) as u64]) }
    }

    /// `value`, truncated or sign-extended.
    pub fn from_i128(width: u32, value: i128) -> Self {
        if width > 128 { Self::from_signed(width, value.into()) } else { Self::new(width, value as u128) }
    }

    pub fn from_unsigned(width: u32, value: BigUint) -> Self {
        let value = if value.bits() > u64::from(width) { value & ((BigUint::from(1u8) << width) - 1u8) } else { value };
        match u128::try_from(&value) {
            Ok(small) => Self::new(width, small),
            Err(_) => Self { width, bits: Repr::Big(Box::new(value)) },
        }
    }

    pub fn from_signed(width: u32, value: BigInt) -> Self {
        let (sign, magnitude) = value.into_parts();
        let magnitude = Self::from_unsigned(width, magnitude);
        if sign == Sign::Minus { magnitude.neg() } else { magnitude }
    }

    pub fn zero(width: u32) -> Self {
        Self::new(width, 0)
    }

    pub fn ones(width: u32) -> Self {
        if width > 128 {
            Self::from_unsigned(width, (BigUint::from(1u8) << width) - 1u8)
        } else {
            Self::new(width, u128::MAX)
        }
    }

    pub fn one_bit(width: u32, bit: u32) -> Self {
        Self::new(width, 1).shl_by(bit)
    }

    pub fn signed_min(width: u32) -> Self {
        Self::one_bit(width, width - 1)
    }

    pub fn signed_max(width: u32) -> Self {
        Self::signed_min(width).not()
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    fn small(&self) -> Option<u128> {
        match self.bits {
            Repr::Small([low, high]) => Some(u128::from(low) | u128::from(high) << 64),
            Repr::Big(_) => None,
        }
    }

    pub fn to_u128(&self) -> Option<u128> {
        self.small().or_else(|| self.to_unsigned().try_into().ok())
    }

    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    pub fn to_i128(&self) -> Option<i128> {
        match self.small() {
            Some(value) => Some((value << (128 - self.width)) as i128 >> (128 - self.width)),
            None => self.to_signed().try_into().ok(),
        }
    }

    pub fn to_i64(&self) -> Option<i64> {
        self.to_i128()?.try_into().ok()
    }

    pub fn to_unsigned(&self) -> BigUint {
        match &self.bits {
            Repr::Big(value) => (**value).clone(),
            Repr::Small(_) => self.small().unwrap_or_default().into(),
        }
    }

    pub fn to_signed(&self) -> BigInt {
        if self.is_negative() { -BigInt::from(self.neg().to_unsigned()) } else { self.to_unsigned().into() }
    }

    pub fn bit(&self, index: u32) -> bool {
        match &self.bits {
            Repr::Small(words) => index < 128 && words[index as usize / 64] >> (index % 64) & 1 == 1,
            Repr::Big(value) => value.bit(index.into()),
        }
    }

    pub fn is_negative(&self) -> bool {
        self.bit(self.width - 1)
    }

    pub fn is_zero(&self) -> bool {
        self.active_bits() == 0
    }

    pub fn is_one(&self) -> bool {
        self.active_bits() == 1
    }

    pub fn is_ones(&self) -> bool {
        self.count_ones() == self.width
    }

    /// The position of the highest set bit, plus one.
    pub fn active_bits(&self) -> u32 {
        match &self.bits {
            Repr::Small([low, 0]) => 64 - low.leading_zeros(),
            Repr::Small([_, high]) => 128 - high.leading_zeros(),
            Repr::Big(value) => value.bits() as u32,
        }
    }

    pub fn count_ones(&self) -> u32 {
        match &self.bits {
            Repr::Small([low, high]) => low.count_ones() + high.count_ones(),
            Repr::Big(value) => value.count_ones() as u32,
        }
    }

    pub fn trailing_zeros(&self) -> u32 {
        match self.small() {
            Some(value) => value.trailing_zeros().min(self.width),
            None => self.to_unsigned().trailing_zeros().map_or(self.width, |zeros| zeros as u32),
        }
    }

    bitwise! {
        pub and: |a, b| a & b, |a, b| a & b;
        pub or: |a, b| a | b, |a, b| a | b;
        pub xor: |a, b| a ^ b, |a, b| a ^ b;
        pub add: u128::wrapping_add, |a, b| a + b;
        pub mul: u128::wrapping_mul, |a, b| a * b;
        divide_nonzero: |a, b| a / b, |a, b| a / b;
        remainder_nonzero: |a, b| a % b, |a, b| a % b;
    }

    pub fn not(&self) -> Self {
        self.xor(&Self::ones(self.width))
    }

    pub fn neg(&self) -> Self {
        self.not().add(&Self::new(self.width, 1))
    }

    pub fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { self.neg() } else { self.clone() }
    }

    pub fn udiv(&self, other: &Self) -> Self {
        if other.is_zero() { Self::ones(self.width) } else { self.divide_nonzero(other) }
    }

    pub fn urem(&self, other: &Self) -> Self {
        if other.is_zero() { self.clone() } else { self.remainder_nonzero(other) }
    }

    pub fn sdiv(&self, other: &Self) -> Self {
        let quotient = self.abs().udiv(&other.abs());
        if self.is_negative() == other.is_negative() { quotient } else { quotient.neg() }
    }

    pub fn srem(&self, other: &Self) -> Self {
        let remainder = self.abs().urem(&other.abs());
        if self.is_negative() { remainder.neg() } else { remainder }
    }

    /// The value as a shift amount, saturated at the width.
    pub fn shift_amount(&self) -> u32 {
        self.to_u64().map_or(self.width, |amount| amount.min(self.width.into()) as u32)
    }

    pub fn shl_by(&self, amount: u32) -> Self {
        match self.small() {
            Some(value) => Self::new(self.width, value.checked_shl(amount).unwrap_or(0)),
            None => Self::from_unsigned(self.width, self.to_unsigned() << amount.min(self.width)),
        }
    }

    pub fn lshr_by(&self, amount: u32) -> Self {
        self.extract(amount, self.width)
    }

    pub fn ashr_by(&self, amount: u32) -> Self {
        if self.is_negative() { self.not().lshr_by(amount).not() } else { self.lshr_by(amount) }
    }

    /// The `width` bits from bit `low` up; bits past the end are zero.
    pub fn extract(&self, low: u32, width: u32) -> Self {
        match &self.bits {
            Repr::Big(value) => Self::from_unsigned(width, &**value >> low),
            Repr::Small(_) => Self::new(width, self.small().and_then(|value| value.checked_shr(low)).unwrap_or(0)),
        }
    }

    /// Zero-extends or truncates.
    pub fn zext(&self, width: u32) -> Self {
        self.extract(0, width)
    }

    /// Sign-extends or truncates.
    pub fn sext(&self, width: u32) -> Self {
        if self.is_negative() { self.not().zext(width).not() } else { self.zext(width) }
    }

    /// The like of this number at another width. Folds care about the ends of the signed range and about the width
    /// itself, so a number that is near one of those stays as near; any other is truncated or sign-extended.
    pub fn rescaled(&self, width: u32) -> Self {
        let landmarks = |width: u32| {
            let quarter = Self::one_bit(width, width.saturating_sub(2));
            [(Self::signed_min(width), 16), (quarter.neg(), 2), (quarter, 2), (Self::new(width, width.into()), 2)]
        };
        let is_small = self.to_i64().is_some_and(|number| (-2..=2).contains(&number));
        let near = landmarks(self.width()).into_iter().zip(landmarks(width)).find_map(|((old, reach), (new, _))| {
            let distance = self.sub(&old).to_i128().filter(|distance| distance.unsigned_abs() <= reach)?;
            Some(new.add(&Self::from_i128(width, distance)))
        });
        near.filter(|_| !is_small).unwrap_or_else(|| self.sext(width))
    }

    /// `self` above `low`.
    pub fn concat(&self, low: &Self) -> Self {
        let width = self.width + low.width;
        self.zext(width).shl_by(low.width).or(&low.zext(width))
    }

    pub fn unsigned_cmp(&self, other: &Self) -> Ordering {
        match (self.small(), other.small()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.to_unsigned().cmp(&other.to_unsigned()),
        }
    }

    pub fn signed_cmp(&self, other: &Self) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.unsigned_cmp(other))
    }
}

/// Signed decimal, as LLVM prints it.
impl std::fmt::Display for ApInt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.to_i128() {
            Some(value) => value.fmt(f),
            None => self.to_signed().fmt(f),
        }
    }
}
