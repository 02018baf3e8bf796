//! The calls that the `z3` crate lacks.
#![allow(unsafe_code, reason = "this is a boundary to Z3")]

use num_bigint::BigUint;
use std::ffi::CStr;
use z3::ast::{Ast, BV, Float, RoundingMode};
use z3::{AstKind, Sort};

/// The number with this encoding.
pub fn float_from_bits(bits: &BV, sort: &Sort) -> Float {
    let context = bits.get_ctx();
    // SAFETY: the arguments are alive and of this thread's context, and the result is a floating-point term of it.
    unsafe {
        let term = z3_sys::Z3_mk_fpa_to_fp_bv(context.get_z3_context(), bits.get_z3_ast(), sort.get_z3_sort());
        Float::wrap(context, term.expect("the widths agree"))
    }
}

pub fn float_from_signed(integer: &BV, mode: &RoundingMode, sort: &Sort) -> Float {
    let context = integer.get_ctx();
    // SAFETY: the arguments are alive and of this thread's context, and the result is a floating-point term of it.
    unsafe {
        let (mode, integer) = (mode.get_z3_ast(), integer.get_z3_ast());
        let term = z3_sys::Z3_mk_fpa_to_fp_signed(context.get_z3_context(), mode, integer, sort.get_z3_sort());
        Float::wrap(context, term.expect("the sorts are right"))
    }
}

/// The value of a constant of any width.
pub fn numeral(bits: &BV) -> Option<BigUint> {
    if bits.kind() != AstKind::Numeral {
        return None;
    }
    // SAFETY: Z3 gives a string for each numeral, and keeps it until the next call.
    let digits =
        unsafe { CStr::from_ptr(z3_sys::Z3_get_numeral_string(bits.get_ctx().get_z3_context(), bits.get_z3_ast())) };
    BigUint::parse_bytes(digits.to_bytes(), 10)
}
