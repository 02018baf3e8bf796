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
    /// The bits of a float's significand.
    Precision,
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
    /// A normal power of two whose reciprocal is normal too.
    ExactInverse,
}

/// With the classes of floats numbered as for `llvm.is.fpclass`. The first name of each is the one that is printed.
const NAMES: &[(&str, Builtin)] = {
    use self::Property::*;
    use Builtin::*;
    &[
        ("abs fabs", Abs),
        ("smax max", Extreme(Intrinsic::SMax)),
        ("smin min", Extreme(Intrinsic::SMin)),
        ("umax", Extreme(Intrinsic::UMax)),
        ("umin", Extreme(Intrinsic::UMin)),
        ("width", Width),
        ("fpMantissaWidth", Precision),
        ("log2", Log2),
        ("countLeadingZeros ctlz", Count(Intrinsic::Ctlz)),
        ("countTrailingZeros cttz", Count(Intrinsic::Cttz)),
        ("popcount countPopulation ctpop", Count(Intrinsic::Ctpop)),
        ("computeKnownZeroBits", KnownZeros),
        ("computeKnownOneBits", KnownOnes),
        ("ComputeNumSignBits", SignBits),
        ("isPowerOf2 isKnownToBeAPowerOfTwo", Property(PowerOf2)),
        ("isPowerOf2OrZero", Property(PowerOf2OrZero)),
        ("isNegatedPowerOf2", Property(NegatedPowerOf2)),
        ("isSignBit isSignMask", Property(SignBit)),
        ("isMask", Property(Mask)),
        ("isShiftedMask", Property(ShiftedMask)),
        ("isKnownNonZero", Property(NonZero)),
        ("isKnownNonNegative", Property(NonNegative)),
        ("isKnownNegative", Property(Negative)),
        ("isKnownPositive", Property(Positive)),
        ("isKnownNeverNaN", Property(NoneOf(0x3))),
        ("isKnownNeverInfinity", Property(NoneOf(0x204))),
        ("isKnownNeverInfOrNaN", Property(NoneOf(0x207))),
        ("isKnownNeverNegInfinity", Property(NoneOf(0x4))),
        ("isKnownNeverPosInfinity", Property(NoneOf(0x200))),
        ("isKnownNeverSubnormal", Property(NoneOf(0x90))),
        ("isKnownNeverZero", Property(NoneOf(0x60))),
        ("isKnownNeverPosZero", Property(NoneOf(0x40))),
        ("CannotBeNegativeZero isKnownNeverNegZero", Property(NoneOf(0x20))),
        ("cannotBeOrderedLessThanZero", Property(NoneOf(0x1c))),
        ("cannotBeOrderedGreaterThanZero", Property(NoneOf(0x380))),
        ("isNormal", Property(NoneOf(0x2f7))),
        ("hasExactInverse", Property(ExactInverse)),
        ("MaskedValueIsZero haveNoCommonBitsSet", MaskedZero),
        ("WillNotOverflowSignedAdd", NoOverflow(Intrinsic::SAddWithOverflow)),
        ("WillNotOverflowUnsignedAdd", NoOverflow(Intrinsic::UAddWithOverflow)),
        ("WillNotOverflowSignedSub", NoOverflow(Intrinsic::SSubWithOverflow)),
        ("WillNotOverflowUnsignedSub", NoOverflow(Intrinsic::USubWithOverflow)),
        ("WillNotOverflowSignedMul", NoOverflow(Intrinsic::SMulWithOverflow)),
        ("WillNotOverflowUnsignedMul", NoOverflow(Intrinsic::UMulWithOverflow)),
        ("WillNotOverflowSignedShl", NoShiftOverflow(BinaryOp::AShr)),
        ("WillNotOverflowUnsignedShl", NoShiftOverflow(BinaryOp::LShr)),
        ("hasOneUse", OneUse),
        ("isImmediate isImmConstant", Immediate),
        ("isConstant", IsConstant),
        ("isGuaranteedNotToBeUndefOrPoison noundef", Defined),
    ]
};

impl Builtin {
    /// Capitals do not matter: LLVM has changed them over the years.
    pub fn named(name: &str) -> Option<Self> {
        let listed = NAMES.iter().find(|(names, _)| names.split(' ').any(|it| it.eq_ignore_ascii_case(name)));
        let keyword = name.to_ascii_lowercase();
        let opcode =
            BinaryOp::from_keyword(&keyword).map(Self::Binary).or(CastOp::from_keyword(&keyword).map(Self::Convert));
        listed.map(|it| it.1).or(opcode)
    }

    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Binary(op) => Some(op.keyword()),
            Self::Convert(op) => Some(op.keyword()),
            _ => NAMES.iter().find(|it| it.1 == self)?.0.split(' ').next(),
        }
    }

    /// All that have a name.
    pub fn functions() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|it| it.1)
    }

    /// The operation that it says not to overflow, and whether as signed.
    pub fn overflowing(self) -> Option<(BinaryOp, bool)> {
        use Intrinsic::*;
        Some(match self {
            Self::NoOverflow(it @ (SAddWithOverflow | UAddWithOverflow)) => (BinaryOp::Add, it == SAddWithOverflow),
            Self::NoOverflow(it @ (SSubWithOverflow | USubWithOverflow)) => (BinaryOp::Sub, it == SSubWithOverflow),
            Self::NoOverflow(it) => (BinaryOp::Mul, it == SMulWithOverflow),
            Self::NoShiftOverflow(back) => (BinaryOp::Shl, back == BinaryOp::AShr),
            _ => return None,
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
        matches!(self, Self::Width | Self::Precision) || self.is_analysis_result()
    }
}
