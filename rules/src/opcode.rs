//! The instructions that a rule may use, and their flags.

use gepard_ir::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Opcode {
    Binary(BinaryOp),
    FNeg,
    Cast(CastOp),
    /// This extension, a `trunc` or nothing, as the widths require.
    Resize(CastOp),
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    Select,
    Freeze,
    /// With the source element type as the IR spells it.
    Gep(String),
    Intrinsic(Intrinsic),
    /// A member of the result of an intrinsic `with.overflow`.
    Extract(u32),
    /// Another name for its operand.
    Copy,
}

/// In a signature, the first letter is the result and the others are the operands:
///
/// - `i`, `f`, `p`: the intrinsic's integer type, its floating-point type, and `ptr`
/// - `r`: an integer result of a type of its own; `b`: an `i1` result; `o`: an `i` together with an overflow bit
/// - `B`, `M`: an immediate `i1` and `i32`; `x`: the index type
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Intrinsic {
    pub name: &'static str,
    pub signature: &'static str,
}

const INTRINSICS: [(&str, &str); 12] = [
    ("ii", "ctpop bitreverse bswap"),
    ("iiB", "abs ctlz cttz"),
    ("iii", "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat"),
    ("iiii", "fshl fshr"),
    ("rii", "scmp ucmp"),
    (
        "oii",
        "sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow \
         umul.with.overflow",
    ),
    ("ff", "fabs sqrt floor ceil trunc round roundeven rint nearbyint canonicalize"),
    ("fff", "copysign minnum maxnum minimum maximum minimumnum maximumnum"),
    ("ffff", "fma fmuladd"),
    ("rf", "fptosi.sat fptoui.sat"),
    ("bfM", "is.fpclass"),
    ("ppx", "ptrmask"),
];

impl Intrinsic {
    /// `name` may have the prefix `llvm.` and suffixes for types.
    pub fn find(name: &str) -> Option<Self> {
        let is_type = |part: &&str| part.ends_with(|last: char| last.is_ascii_digit());
        let parts = name.strip_prefix("llvm.").unwrap_or(name).split('.');
        let bare = parts.take_while(|part| !is_type(part)).collect::<Vec<_>>().join(".");
        INTRINSICS.iter().find_map(|&(signature, names)| {
            names.split_whitespace().find(|known| *known == bare).map(|name| Self { name, signature })
        })
    }

    pub fn result(self) -> char {
        self.signature.as_bytes()[0].into()
    }

    pub fn operands(self) -> std::str::Chars<'static> {
        self.signature[1..].chars()
    }
}

/// The fast-math flags whose meaning is exact enough for a proof.
pub(crate) const EXACT_FAST_MATH: Flags = Flags::NNAN.union(Flags::NINF).union(Flags::NSZ);

pub(crate) fn flag_named(word: &str) -> Option<Flags> {
    Flags::KEYWORDS.iter().find(|flag| flag.0 == word).map(|flag| flag.1)
}

pub(crate) fn each_flag(flags: Flags) -> impl Iterator<Item = (&'static str, Flags)> {
    Flags::KEYWORDS.iter().copied().filter(move |flag| flags.contains(flag.1) && flag.1 != Flags::FAST)
}

/// With the flags that these imply.
pub(crate) fn implied(flags: Flags) -> Flags {
    if flags.contains(Flags::INBOUNDS) { flags | Flags::NUSW } else { flags }
}

/// Each flag follows a blank.
pub(crate) fn flags_text(flags: Flags) -> String {
    let shown = if flags.contains(Flags::INBOUNDS) { flags - Flags::NUSW } else { flags };
    each_flag(shown).map(|flag| format!(" {}", flag.0)).collect()
}

pub(crate) fn is_float(op: BinaryOp) -> bool {
    op >= BinaryOp::FAdd
}

/// The predicate that gives the same result with the operands swapped.
pub(crate) fn swapped(keyword: &str) -> String {
    match keyword.get(1..) {
        Some("gt" | "ge") => keyword.replace('g', "l"),
        Some("lt" | "le") => keyword.replace('l', "g"),
        _ => keyword.to_owned(),
    }
}

impl Opcode {
    pub fn allowed_flags(&self) -> Flags {
        use BinaryOp::*;
        match self {
            Self::Binary(Add | Sub | Mul | Shl) | Self::Cast(CastOp::Trunc) => Flags::NUW | Flags::NSW,
            Self::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Self::Binary(Or) => Flags::DISJOINT,
            Self::Binary(op) if is_float(*op) => Flags::FAST,
            Self::FNeg | Self::FCmp(_) | Self::Select | Self::Cast(CastOp::FpExt | CastOp::FpTrunc) => Flags::FAST,
            Self::Intrinsic(intrinsic) if intrinsic.result() == 'f' => Flags::FAST,
            Self::Cast(CastOp::ZExt | CastOp::UiToFp) => Flags::NNEG,
            Self::ICmp(_) => Flags::SAMESIGN,
            Self::Gep(_) => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            _ => Flags::empty(),
        }
    }

    /// The opcode that computes the same with the first two operands swapped.
    pub fn commuted(&self) -> Option<Self> {
        use BinaryOp::*;
        match self {
            Self::Binary(Add | Mul | And | Or | Xor | FAdd | FMul) => Some(self.clone()),
            Self::ICmp(predicate) => IntPredicate::from_keyword(&swapped(predicate.keyword())).map(Self::ICmp),
            Self::FCmp(predicate) => FloatPredicate::from_keyword(&swapped(predicate.keyword())).map(Self::FCmp),
            Self::Intrinsic(intrinsic) => {
                ["min", "max", "add", "mul", "fma"].iter().any(|it| intrinsic.name.contains(it)).then(|| self.clone())
            }
            _ => None,
        }
    }

    pub fn returns_pair(&self) -> bool {
        matches!(self, Self::Intrinsic(intrinsic) if intrinsic.result() == 'o')
    }

    /// An instruction of a module as an opcode and its operands, if rules have it.
    pub fn of<'i>(module: &gepard_ir::Module, inst: &'i gepard_ir::Inst) -> Option<(Self, &'i [gepard_ir::Value])> {
        use gepard_ir::Op;
        let opcode = match &inst.op {
            Op::Binary(op, _) => Self::Binary(*op),
            Op::FNeg(_) => Self::FNeg,
            Op::Cast(op, _) => Self::Cast(*op),
            Op::ICmp(predicate, _) => Self::ICmp(*predicate),
            Op::FCmp(predicate, _) => Self::FCmp(*predicate),
            Op::Select(_) => Self::Select,
            Op::Freeze => Self::Freeze,
            Op::Gep { source, in_range: None, .. } => Self::Gep(structure(module, *source)),
            Op::ExtractValue(indices) if indices.len() == 1 => Self::Extract(indices[0]),
            Op::Call(_) => {
                let name = Some(module.callee_name(inst)).filter(|name| name.starts_with("llvm."))?;
                return Some((Self::Intrinsic(Intrinsic::find(name)?), &inst.operands[1..]));
            }
            _ => return None,
        };
        Some((opcode, &inst.operands))
    }
}

/// A type with its named structs spelled out.
pub(crate) fn structure(module: &gepard_ir::Module, ty: gepard_ir::TypeId) -> String {
    match &module.types[ty] {
        gepard_ir::Type::Array { element, len } => format!("[{len} x {}]", structure(module, *element)),
        gepard_ir::Type::Struct { fields, packed, .. } => {
            let fields = fields.iter().map(|&field| structure(module, field)).collect::<Vec<_>>().join(", ");
            if *packed { format!("<{{ {fields} }}>") } else { format!("{{ {fields} }}") }
        }
        _ => module.type_text(ty),
    }
}
