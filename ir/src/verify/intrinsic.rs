//! The signatures of the common intrinsics. The suffix of a name is not checked, since LLVM corrects it.
//!
//! A signature has a letter for the result and one for each parameter:
//!
//! | Letter | Type |
//! |---|---|
//! | `I`, `F`, `P`, `T` | The first argument's, which is of integers, of floats, of pointers, or any |
//! | `i`, `c` | Integers or `i1`, with as many lanes as the first argument |
//! | `V`, `W`, `e` | A vector of integers, or of floats; the element of the last argument |
//! | `n`, `p`, `b`, `y`, `d`, `m`, `v` | Any integer, any pointer, `i1`, `i8`, `double`, metadata, void |
//! | `B`, `N` | A constant `i1`; any constant integer |
//! | `O` | The first argument's type with an overflow bit, in a struct |
//! | `?` | Anything |

use super::operation::Operand;
use super::{Check, Verifier, require};
use crate::{ConstKind, FloatKind, Type, TypeId};

/// The alternatives for a name without its `llvm.`, if it is known.
pub fn signature(mut name: &str) -> Option<&'static [&'static str]> {
    // No known name is longer, and this keeps a long one cheap.
    name = name.get(..48).unwrap_or(name);
    loop {
        if let Some(signatures) = exact(name) {
            return Some(signatures).filter(|signatures| !signatures.is_empty());
        }
        name = name.rsplit_once('.')?.0;
    }
}

#[rustfmt::skip]
fn exact(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "ctpop" | "bswap" | "bitreverse" => &["II"],
        "abs" | "ctlz" | "cttz" => &["IIB"],
        "smin" | "smax" | "umin" | "umax" | "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat" | "sshl.sat"
        | "ushl.sat" | "expect" | "clmul" => &["III"],
        "expect.with.probability" => &["IIId"],
        "fshl" | "fshr" => &["IIII"],
        "smul.fix" | "umul.fix" | "sdiv.fix" | "udiv.fix" => &["IIIN"],
        "scmp" | "ucmp" => &["iII"],
        "sadd.with.overflow" | "uadd.with.overflow" | "ssub.with.overflow" | "usub.with.overflow"
        | "smul.with.overflow" | "umul.with.overflow" => &["OII"],
        "fabs" | "sqrt" | "floor" | "ceil" | "trunc" | "rint" | "nearbyint" | "round" | "roundeven" | "canonicalize"
        | "sin" | "cos" | "tan" | "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" | "arithmetic.fence" => &["FF"],
        "copysign" | "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum" | "pow" => &["FFF"],
        "fma" | "fmuladd" => &["FFFF"],
        "powi" | "ldexp" => &["FFi", "FFn"],
        "lround" | "llround" | "lrint" | "llrint" | "fptosi.sat" | "fptoui.sat" => &["iF"],
        "is.fpclass" => &["cFN"],
        "vector.reduce.add" | "vector.reduce.mul" | "vector.reduce.and" | "vector.reduce.or" | "vector.reduce.xor"
        | "vector.reduce.smin" | "vector.reduce.smax" | "vector.reduce.umin" | "vector.reduce.umax" => &["eV"],
        "vector.reduce.fmin" | "vector.reduce.fmax" | "vector.reduce.fminimum" | "vector.reduce.fmaximum" => &["eW"],
        "vector.reduce.fadd" | "vector.reduce.fmul" => &["eeW"],
        "memcpy" | "memmove" => &["vppnB"],
        "memset" => &["vpynB"],
        "memcpy.element" | "memmove.element" | "memset.element" => &[],
        "lifetime.start" | "lifetime.end" => &["vp", "vNp"],
        "invariant.start" => &["pNp"],
        "invariant.end" => &["vpNp"],
        "launder.invariant.group" | "strip.invariant.group" | "threadlocal.address" => &["PP"],
        "ptrmask" => &["PPi"],
        "objectsize" => &["npBBB"],
        "is.constant" => &["b?"],
        "ssa.copy" => &["TT"],
        "assume" => &["vb"],
        "trap" | "debugtrap" | "donothing" | "sideeffect" => &["v"],
        "ubsantrap" => &["vN"],
        "type.test" | "public.type.test" => &["bpm"],
        "type.checked.load" => &["?pnm"],
        "experimental.noalias.scope.decl" => &["vm"],
        "experimental.vector.reduce.v2.fadd" | "experimental.vector.reduce.v2.fmul" => &["eeW"],
        _ => return name.strip_prefix("experimental.").filter(|name| name.starts_with("vector.reduce.")).and_then(exact),
    })
}

impl Verifier<'_> {
    pub(super) fn intrinsic(&self, signatures: &[&str], ty: TypeId, args: &[Operand]) -> Check {
        let result = Operand { ty, constant: None };
        let matches = |signature: &&str| {
            signature.len() == args.len() + 1
                && signature
                    .bytes()
                    .zip([&result].into_iter().chain(args))
                    .all(|(letter, operand)| self.is_spelled(letter, operand, args))
        };
        require(signatures.iter().any(matches), "the intrinsic takes other types, or a constant argument")
    }

    /// The rules that go beyond a signature, which `args` are known to match.
    pub(super) fn intrinsic_values(&self, name: &str, ty: TypeId, args: &[Operand]) -> Check {
        let bits = |index: usize| self.types.int_bits(args[index].ty).unwrap_or(0);
        let number = |index: usize| match &self.module.consts[args[index].constant?].kind {
            ConstKind::Int(number) => number.to_u64(),
            _ => None,
        };
        match name.split('.').next().unwrap_or_default() {
            "bswap" => require(bits(0).is_multiple_of(16), "the intrinsic swaps an even number of bytes"),
            "scmp" | "ucmp" => require(self.types.int_bits(ty) > Some(1), "the intrinsic has three results"),
            "lifetime" => require(args.len() == 1 || bits(0) == 64, "the intrinsic takes a size of type i64"),
            "is" if name.starts_with("is.fpclass") => {
                require(bits(1) == 32 && number(1).is_some_and(|mask| mask < 1 << 10), "the intrinsic has ten classes")
            }
            _ => Ok(()),
        }
    }

    fn is_spelled(&self, letter: u8, operand: &Operand, args: &[Operand]) -> bool {
        let ty = operand.ty;
        let (first, last) = (args.first().map_or(ty, |arg| arg.ty), args.last().map_or(ty, |arg| arg.ty));
        let is_literal =
            operand.constant.is_some_and(|constant| matches!(self.module.consts[constant].kind, ConstKind::Int(_)));
        match (letter, &self.types[ty]) {
            (b'I', _) => ty == first && self.is_int(ty),
            (b'F', _) => ty == first && self.is_float(ty),
            (b'P', _) => ty == first && self.is_pointer(ty),
            (b'T', _) => ty == first,
            (b'i', _) => self.shape(ty) == self.shape(first) && self.is_int(ty),
            (b'c', _) => self.is_mask_for(ty, first),
            (b'V', Type::Vector { .. }) => self.is_int(ty),
            (b'W', Type::Vector { .. }) => self.is_float(ty),
            (b'e', _) => ty == self.types.scalar(last),
            (b'O', _) => self.is_flagged(ty, first),
            (b'B', Type::Int(1)) | (b'N', Type::Int(_)) => is_literal,
            (b'n', Type::Int(_)) | (b'p', Type::Ptr(_)) | (b'b', Type::Int(1)) | (b'y', Type::Int(8)) => true,
            (b'd', Type::Float(FloatKind::Double)) | (b'm', Type::Metadata) | (b'v', Type::Void) | (b'?', _) => true,
            _ => false,
        }
    }
}
