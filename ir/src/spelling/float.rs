//! Floating-point literals. Decimals and plain hexadecimals are doubles, whatever their type, and must convert
//! exactly. The conversions work on bits, because the hardware's would quiet a signalling NaN.

use crate::FloatKind;
use std::fmt::Write;

/// The bit pattern of a literal, or `None` if it is no value of the type.
pub fn read(text: &str, kind: FloatKind) -> Option<u128> {
    let Some(hex) = text.strip_prefix("0x") else { return narrow(text.parse::<f64>().ok()?.to_bits(), kind) };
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

pub fn write(out: &mut String, bits: u128, kind: FloatKind) {
    let _ = match kind {
        FloatKind::Half => write!(out, "0xH{bits:04X}"),
        FloatKind::BFloat => write!(out, "0xR{bits:04X}"),
        FloatKind::X86Fp80 => write!(out, "0xK{bits:020X}"),
        FloatKind::Fp128 => write!(out, "0xL{:032X}", bits.rotate_left(64)),
        FloatKind::PpcFp128 => write!(out, "0xM{:032X}", bits.rotate_left(64)),
        FloatKind::Float => write_double(out, widen(bits as u32)),
        FloatKind::Double => write_double(out, bits as u64),
    };
}

fn widen(float: u32) -> u64 {
    if f32::from_bits(float).is_nan() {
        u64::from(float >> 31) << 63 | 0x7ff << 52 | u64::from(float & 0x7f_ffff) << 29
    } else {
        f64::from(f32::from_bits(float)).to_bits()
    }
}

/// As LLVM does: six decimal places when they are exact.
fn write_double(out: &mut String, bits: u64) -> std::fmt::Result {
    let decimal = format!("{:.6e}", f64::from_bits(bits));
    match decimal.split_once('e') {
        Some((digits, exponent)) if decimal.parse().map(f64::to_bits) == Ok(bits) => {
            let (sign, exponent) = exponent.strip_prefix('-').map_or(('+', exponent), |exponent| ('-', exponent));
            write!(out, "{digits}e{sign}{exponent:0>2}")
        }
        _ => write!(out, "0x{bits:016X}"),
    }
}
