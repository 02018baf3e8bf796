//! `x86_fp80` spells out the integer bit of its significand. Its arithmetic is that of a format without the bit.

use crate::term::{FALSE, Format, Graph, Term};
use gepard_ir::ApInt;

const INTEGER_BIT: u32 = 63;
const EXPONENT_BITS: u32 = 15;

/// The bits in the format, and whether they were no canonical value of their type.
pub fn unpack(g: &Graph, format: Format, bits: Term) -> (Term, Term) {
    if format != Format::Extended {
        return (bits, FALSE);
    }
    let is_subnormal = g.is_zero(g.extract(bits, INTEGER_BIT + 1, EXPONENT_BITS));
    let unpacked = g.concat(&[g.extract(bits, INTEGER_BIT + 1, EXPONENT_BITS + 1), g.extract(bits, 0, INTEGER_BIT)]);
    (unpacked, g.eq(g.extract(bits, INTEGER_BIT, 1), is_subnormal))
}

pub fn pack(g: &Graph, format: Format, bits: Term) -> Term {
    if format != Format::Extended {
        return bits;
    }
    let is_subnormal = g.is_zero(g.extract(bits, INTEGER_BIT, EXPONENT_BITS));
    g.concat(&[g.extract(bits, INTEGER_BIT, EXPONENT_BITS + 1), g.not(is_subnormal), g.extract(bits, 0, INTEGER_BIT)])
}

/// Like [`pack`], for a number of that format.
pub fn with_integer_bit(bits: &ApInt) -> ApInt {
    let integer = ApInt::new(1, u128::from(!bits.extract(INTEGER_BIT, EXPONENT_BITS).is_zero()));
    bits.extract(INTEGER_BIT, EXPONENT_BITS + 1).concat(&integer).concat(&bits.zext(INTEGER_BIT))
}

/// The bits of the nearest value of the type that has this format.
pub fn encode(format: Format, value: f64) -> ApInt {
    let bits = format.encode(value);
    if format == Format::Extended { with_integer_bit(&bits) } else { bits }
}
