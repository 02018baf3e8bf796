//! The operators, constant functions and predicates of the rule language.

use gepard_ir::{BinaryOp, CastOp, IntPredicate, Intrinsic};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Builtin {
    Negate,
    Complement,
    /// On floats, `+`, `-`, `*`, `/` and `%` are the floating-point operations.
    Binary(BinaryOp),
    Abs,
    /// `smin` and its kin.
    Extreme(Intrinsic),
    Convert(CastOp),
    /// The counts, whose results have any width.
    Width,
    Log2,
    Count(Intrinsic),
    /// Constants of which an analysis promises something.
    KnownZeros,
    KnownOnes,
    SignBits,

    And,
    Or,
    Not,
    Compare(IntPredicate),
    Property(Property),
    MaskedZero,
    /// The argument is an intrinsic `with.overflow`.
    NoOverflow(Intrinsic),
    /// The argument is the shift that would undo it.
    NoShiftOverflow(BinaryOp),
    /// What a value is like in the program, rather than what it holds.
    OneUse,
    Immediate,
    IsConstant,
    Defined,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Property {
    PowerOf2,
    PowerOf2OrZero,
    NegatedPowerOf2,
    SignBit,
    Mask,
    ShiftedMask,
    NonZero,
    NonNegative,
    Negative,
    Positive,
    /// A float in none of these classes, numbered as for `llvm.is.fpclass`.
    NoneOf(u32),
}

impl Builtin {
    /// Capitals do not matter: LLVM has changed them over the years.
    pub fn named(name: &str) -> Option<Self> {
        use Property::*;
        Some(match name.to_ascii_lowercase().as_str() {
            "abs" | "fabs" => Self::Abs,
            "max" | "smax" => Self::Extreme(Intrinsic::SMax),
            "min" | "smin" => Self::Extreme(Intrinsic::SMin),
            "umax" => Self::Extreme(Intrinsic::UMax),
            "umin" => Self::Extreme(Intrinsic::UMin),
            "width" => Self::Width,
            "log2" => Self::Log2,
            "countleadingzeros" | "ctlz" => Self::Count(Intrinsic::Ctlz),
            "counttrailingzeros" | "cttz" => Self::Count(Intrinsic::Cttz),
            "countpopulation" | "popcount" | "ctpop" => Self::Count(Intrinsic::Ctpop),
            "computeknownzerobits" => Self::KnownZeros,
            "computeknownonebits" => Self::KnownOnes,
            "computenumsignbits" => Self::SignBits,
            "ispowerof2" | "isknowntobeapoweroftwo" => Self::Property(PowerOf2),
            "ispowerof2orzero" => Self::Property(PowerOf2OrZero),
            "isnegatedpowerof2" => Self::Property(NegatedPowerOf2),
            "issignbit" | "issignmask" => Self::Property(SignBit),
            "ismask" => Self::Property(Mask),
            "isshiftedmask" => Self::Property(ShiftedMask),
            "isknownnonzero" => Self::Property(NonZero),
            "isknownnonnegative" => Self::Property(NonNegative),
            "isknownnegative" => Self::Property(Negative),
            "isknownpositive" => Self::Property(Positive),
            "isknownnevernan" => Self::Property(NoneOf(0x3)),
            "isknownneverinfinity" => Self::Property(NoneOf(0x204)),
            "cannotbenegativezero" => Self::Property(NoneOf(0x20)),
            "maskedvalueiszero" => Self::MaskedZero,
            "willnotoverflowsignedadd" => Self::NoOverflow(Intrinsic::SAddWithOverflow),
            "willnotoverflowunsignedadd" => Self::NoOverflow(Intrinsic::UAddWithOverflow),
            "willnotoverflowsignedsub" => Self::NoOverflow(Intrinsic::SSubWithOverflow),
            "willnotoverflowunsignedsub" => Self::NoOverflow(Intrinsic::USubWithOverflow),
            "willnotoverflowsignedmul" => Self::NoOverflow(Intrinsic::SMulWithOverflow),
            "willnotoverflowunsignedmul" => Self::NoOverflow(Intrinsic::UMulWithOverflow),
            "willnotoverflowsignedshl" => Self::NoShiftOverflow(BinaryOp::AShr),
            "willnotoverflowunsignedshl" => Self::NoShiftOverflow(BinaryOp::LShr),
            "hasoneuse" => Self::OneUse,
            "isimmediate" | "isimmconstant" => Self::Immediate,
            "isconstant" => Self::IsConstant,
            "isguaranteednottobeundeforpoison" | "noundef" => Self::Defined,
            other => {
                BinaryOp::from_keyword(other).map(Self::Binary).or(CastOp::from_keyword(other).map(Self::Convert))?
            }
        })
    }

    pub fn arity(self) -> usize {
        use Builtin::*;
        let two = matches!(self, Binary(_) | Extreme(_) | And | Or | Compare(_))
            || matches!(self, MaskedZero | NoOverflow(_) | NoShiftOverflow(_));
        1 + usize::from(two)
    }

    pub fn is_connective(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Not)
    }

    pub fn is_structural(self) -> bool {
        matches!(self, Self::OneUse | Self::Immediate | Self::IsConstant | Self::Defined)
    }

    pub fn is_predicate(self) -> bool {
        use Builtin::*;
        self.is_connective()
            || self.is_structural()
            || matches!(self, Compare(_) | Property(_) | MaskedZero | NoOverflow(_) | NoShiftOverflow(_))
    }

    pub fn is_analysis_result(self) -> bool {
        matches!(self, Self::KnownZeros | Self::KnownOnes | Self::SignBits)
    }

    pub fn is_constant_of_any_value(self) -> bool {
        self == Self::Width || self.is_analysis_result()
    }
}
