//! What the matchers of LLVM's PatternMatch.h stand for, as far as their names tell.

use gepard_ir::{BinaryOp, CastOp, Flags, Intrinsic};

/// Matchers that stand for any of several others.
const ALIASES: &[(&str, &str)] = &[
    ("shr", "lshr ashr"),
    ("shift", "shl lshr ashr"),
    ("logicalshift", "shl lshr"),
    ("bitwiselogic", "and or xor"),
    ("idiv", "udiv sdiv"),
    ("irem", "urem srem"),
    ("binop", "add sub mul and or xor shl lshr ashr udiv sdiv urem srem"),
    ("zextorsext", "zext sext"),
    ("maxormin", "smax smin umax umin"),
    ("minmax", "smax smin umax umin"),
    ("logicalop", "logicaland logicalor"),
    ("cmp", "icmp"),
    ("specificcmp", "icmp"),
    ("specificicmp", "icmp"),
    ("specificfcmp", "fcmp"),
    ("fmax", "maxnum"),
    ("fmin", "minnum"),
    ("getelementptr", "ptradd"),
    ("gep", "ptradd"),
];

const FLAGS: [(&str, Flags); 4] =
    [("nsw", Flags::NSW), ("nuw", Flags::NUW), ("disjoint", Flags::DISJOINT), ("nneg", Flags::NNEG)];

/// Makes a number from a power of two and the sign bit.
type Maker = fn(i128, i128) -> i128;

/// Parts of the names of the matchers of constants, and a number of that kind.
const CONSTANTS: &[(&str, Maker)] = &[
    ("negatedpower2", |power, _| power.wrapping_neg()),
    ("power2", |power, _| power),
    ("lowbitmask", |power, _| power.wrapping_sub(1)),
    ("signmask", |_, sign| sign),
    ("maxsigned", |_, sign| sign.wrapping_sub(1)),
    ("allones", |_, _| -1),
    ("nonnegative", |power, _| power / 2 + 1),
    ("negative", |power, _| !(power / 2)),
    ("positive", |power, _| power / 2 + 1),
    ("nonzero", |power, _| power | 1),
    ("zero", |_, _| 0),
    ("one", |_, _| 1),
];

#[derive(Clone, Copy)]
pub enum Matcher {
    /// Any value, which its first argument may name.
    Value,
    Constant(Option<fn(i128, i128) -> i128>),
    /// One of the patterns among its arguments.
    Wrapper(Flags),
    /// Any of these matchers.
    Alias(&'static str),
    Binary(BinaryOp, Flags),
    Cast(CastOp, Flags),
    Intrinsic(Intrinsic),
    Not,
    Neg(Flags),
    FNeg,
    Freeze,
    ICmp,
    FCmp,
    Select,
    Logical(BinaryOp),
    PtrAdd,
    Load,
}

impl Matcher {
    pub fn named(name: &str) -> Self {
        let name = name.trim_start_matches("m_").trim_start_matches("c_").to_lowercase();
        let name =
            ["like", "orself", "forbidpoison"].iter().fold(name.as_str(), |name, end| name.trim_end_matches(end));
        let flagged = FLAGS.iter().find_map(|(start, flag)| Some((name.strip_prefix(start)?, *flag)));
        let (name, flags) = flagged.unwrap_or((name, Flags::empty()));
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        match name {
            "exact" => Self::Wrapper(Flags::EXACT),
            "oneuse" | "combineor" | "combineand" => Self::Wrapper(flags),
            "not" => Self::Not,
            "neg" => Self::Neg(flags),
            "fneg" | "fnegnsz" => Self::FNeg,
            "freeze" => Self::Freeze,
            "icmp" => Self::ICmp,
            "fcmp" => Self::FCmp,
            "select" => Self::Select,
            "logicaland" => Self::Logical(BinaryOp::And),
            "logicalor" => Self::Logical(BinaryOp::Or),
            "ptradd" => Self::PtrAdd,
            "load" => Self::Load,
            _ => (BinaryOp::from_keyword(name).map(|op| Self::Binary(op, flags)))
                .or(CastOp::from_keyword(name).map(|op| Self::Cast(op, flags)))
                .or(ALIASES.iter().find(|alias| alias.0 == name).map(|alias| Self::Alias(alias.1)))
                .or(Intrinsic::named(&format!("llvm.{}", name.replace('_', "."))).map(Self::Intrinsic))
                .or(CONSTANTS.iter().find(|kind| name.contains(kind.0)).map(|kind| Self::Constant(Some(kind.1))))
                .or(has(&["int", "constant", "float", "fp", "mask"]).then_some(Self::Constant(None)))
                .unwrap_or(Self::Value),
        }
    }

    pub fn is_operation(self) -> bool {
        !matches!(self, Self::Value | Self::Constant(_) | Self::Wrapper(_))
    }
}
