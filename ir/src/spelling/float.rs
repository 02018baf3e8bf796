//! Floating-point literals.
//!
//! Up to LLVM 22 a decimal or a plain hexadecimal is a double, whatever its type, and must convert exactly. From 23 a
//! decimal is rounded once, straight to its type. Where both rules take a literal they agree, so both are read.

use crate::{Feature, FloatKind, Version};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float, Round, Status};
use std::fmt::Write;

/// Rounding is quadratic in the digits. No value of any type has more.
const MAX_ROUNDED_BYTES: usize = 17_000;

/// The bit pattern of a literal, or `None` if it is no value of the type.
pub fn read(text: &str, kind: FloatKind) -> Option<u128> {
    if let Some(digits) = text.strip_prefix("f0x") {
        return u128::from_str_radix(digits, 16).ok().filter(|_| digits.len() as u32 * 4 == kind.bits());
    }
    if let Some(hex) = text.strip_prefix("0x").filter(|hex| !hex.contains('.')) {
        return read_old_hexadecimal(hex, kind);
    }
    let exact = text.parse::<f64>().ok().and_then(|double| narrow(double.to_bits(), kind));
    exact.or_else(|| match kind {
        FloatKind::Half => read_value::<Half>(text),
        FloatKind::BFloat => read_value::<BFloat>(text),
        FloatKind::Float => read_value::<Single>(text),
        FloatKind::Double => read_value::<Double>(text),
        FloatKind::X86Fp80 => read_value::<X87DoubleExtended>(text),
        FloatKind::Fp128 => read_value::<Quad>(text),
        FloatKind::PpcFp128 => read_value::<DoubleDouble>(text),
    })
}

/// A number, an infinity or a NaN. A number must neither overflow nor underflow to zero.
fn read_value<F: Float>(text: &str) -> Option<u128> {
    let magnitude = text.strip_prefix(['+', '-']).unwrap_or(text);
    let value = match magnitude.split_once("(0x") {
        Some((keyword, payload)) => {
            let digits = payload.strip_suffix(')')?;
            let payload = u128::from_str_radix(&digits[digits.len().saturating_sub(32)..], 16).ok()?;
            if keyword == "snan" { F::snan(Some(payload)) } else { F::qnan(Some(payload)) }
        }
        None if magnitude == "inf" => F::INFINITY,
        None if magnitude == "qnan" => F::NAN,
        None if magnitude.len() > MAX_ROUNDED_BYTES => return None,
        None => {
            let rounded = F::from_str_r(magnitude, Round::NearestTiesToEven).ok()?;
            if rounded.value.is_infinite() || rounded.value.is_zero() && rounded.status.contains(Status::INEXACT) {
                return None;
            }
            rounded.value
        }
    };
    Some(if text.starts_with('-') { -value } else { value }.to_bits())
}

fn read_old_hexadecimal(hex: &str, kind: FloatKind) -> Option<u128> {
    let bits = |digits: &str| u128::from_str_radix(digits, 16).ok();
    match (hex.split_at_checked(1)?, kind) {
        (("H", digits), FloatKind::Half) | (("R", digits), FloatKind::BFloat) => {
            bits(digits).filter(|&bits| bits < 1 << 16)
        }
        (("K", digits), FloatKind::X86Fp80) if digits.len() == 20 => bits(digits),
        // The low word comes first.
        (("L", digits), FloatKind::Fp128) | (("M", digits), FloatKind::PpcFp128) => match digits.len() {
            0..16 => Some(bits(digits)? << 64),
            16 => bits(digits),
            _ => Some(u128::from(u64::from_str_radix(&digits[16..], 16).ok()?) << 64 | bits(&digits[..16])?),
        },
        _ => narrow(u64::from_str_radix(hex, 16).ok()?, kind),
    }
}

/// Works on bits, because the hardware would quiet a signalling NaN.
fn narrow(double: u64, kind: FloatKind) -> Option<u128> {
    let (exponent_bits, fraction_bits) = match kind {
        FloatKind::Half => (5, 10),
        FloatKind::BFloat => (8, 7),
        FloatKind::Float => (8, 23),
        FloatKind::Double => return Some(double.into()),
        _ => return None,
    };
    let (exponent, fraction) = ((double >> 52 & 0x7ff) as i64, double & ((1 << 52) - 1));
    let all_ones = (1 << exponent_bits) - 1;
    let rebiased = exponent - 1023 + all_ones / 2;
    let (exponent, significand, extra_shift) = match exponent {
        0x7ff => (all_ones, fraction, 0),
        0 if fraction == 0 => (0, 0, 0),
        _ if rebiased >= all_ones => return None,
        _ if rebiased > 0 => (rebiased, fraction, 0),
        _ => (0, fraction | 1 << 52, 1 - rebiased),
    };
    let shift = 52 - fraction_bits + extra_shift;
    if shift > i64::from(significand.trailing_zeros()) {
        return None;
    }
    Some((((double >> 63) << exponent_bits | exponent as u64) << fraction_bits | significand >> shift).into())
}

pub fn write(out: &mut String, bits: u128, kind: FloatKind, version: Version) {
    let double = match kind {
        FloatKind::Float => Some(widen(bits as u32)),
        FloatKind::Double => Some(bits as u64),
        _ => None,
    };
    if let Some(decimal) = double.and_then(exact_decimal) {
        return out.push_str(&decimal);
    }
    let _ = match kind {
        _ if version.has(Feature::FloatBitLiterals) => {
            write!(out, "f0x{bits:0digits$X}", digits = kind.bits() as usize / 4)
        }
        FloatKind::Half => write!(out, "0xH{bits:04X}"),
        FloatKind::BFloat => write!(out, "0xR{bits:04X}"),
        FloatKind::X86Fp80 => write!(out, "0xK{bits:020X}"),
        FloatKind::Fp128 => write!(out, "0xL{:032X}", bits.rotate_left(64)),
        FloatKind::PpcFp128 => write!(out, "0xM{:032X}", bits.rotate_left(64)),
        FloatKind::Float => write!(out, "0x{:016X}", widen(bits as u32)),
        FloatKind::Double => write!(out, "0x{bits:016X}"),
    };
}

fn widen(float: u32) -> u64 {
    if f32::from_bits(float).is_nan() {
        u64::from(float >> 31) << 63 | 0x7ff << 52 | u64::from(float & 0x7f_ffff) << 29
    } else {
        f64::from(f32::from_bits(float)).to_bits()
    }
}

/// Six decimal places, if they give this double back.
fn exact_decimal(bits: u64) -> Option<String> {
    let decimal = format!("{:.6e}", f64::from_bits(bits));
    let (digits, exponent) = decimal.split_once('e').filter(|_| decimal.parse().map(f64::to_bits) == Ok(bits))?;
    let (sign, exponent) = exponent.strip_prefix('-').map_or(('+', exponent), |exponent| ('-', exponent));
    Some(format!("{digits}e{sign}{exponent:0>2}"))
}
