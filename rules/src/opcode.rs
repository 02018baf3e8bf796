//! The instructions that a rule may use, and their flags.

use gepard_ir::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Intrinsic, Op, Signature, Slot, Version};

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

/// Whether rules have it: it has no effects, and works lane by lane.
fn is_in_rules(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    let is_number = |slot: &Slot| matches!(slot, Slot::Ints | Slot::Floats | Slot::WithOverflow);
    let is_uniform = |it: &Signature| {
        it.params.first().is_some_and(is_number)
            && is_number(&it.result)
            && it.params.iter().all(|slot| is_number(slot) || *slot == Slot::ConstBit)
    };
    matches!(intrinsic.signatures(), [only] if is_uniform(only)) && intrinsic.overloads().len() == 1
        || matches!(intrinsic, SCmp | UCmp | PtrMask | FpToSiSat | FpToUiSat | IsFpClass)
}

/// In its first two operands.
fn is_commutative(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, SMin | SMax | UMin | UMax | SAddSat | UAddSat | Fma | FMulAdd)
        || matches!(intrinsic, SAddWithOverflow | UAddWithOverflow | SMulWithOverflow | UMulWithOverflow)
        || matches!(intrinsic, MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum)
}

pub(crate) fn counts_bits(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, Intrinsic::Ctpop | Intrinsic::Ctlz | Intrinsic::Cttz)
}

/// Whether its last operand is the amount of a shift.
pub(crate) fn shifts(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, Intrinsic::FShl | Intrinsic::FShr | Intrinsic::SShlSat | Intrinsic::UShlSat)
}

/// `name` may have the prefix `llvm.` and suffixes for types.
pub(crate) fn intrinsic_named(name: &str) -> Option<Intrinsic> {
    Intrinsic::named(name).or_else(|| Intrinsic::named(&format!("llvm.{name}"))).filter(|&it| is_in_rules(it))
}

/// Each intrinsic of rules has exactly one.
pub(crate) fn signature(intrinsic: Intrinsic) -> Signature {
    intrinsic.signatures()[0]
}

/// The fast-math flags whose meaning is exact enough for a proof.
pub(crate) const EXACT_FAST_MATH: Flags = Flags::NNAN.union(Flags::NINF).union(Flags::NSZ);

pub(crate) fn flag_named(word: &str) -> Option<Flags> {
    Flags::KEYWORDS.iter().find_map(|&(keyword, flag)| (keyword == word).then_some(flag))
}

fn keywords(flags: Flags) -> impl Iterator<Item = (&'static str, Flags)> {
    Flags::KEYWORDS.iter().copied().filter(move |&(_, flag)| flags.contains(flag) && flag != Flags::FAST)
}

pub(crate) fn each_flag(flags: Flags) -> impl Iterator<Item = Flags> {
    keywords(flags).map(|(_, flag)| flag)
}

/// With the flags that these imply.
pub(crate) fn implied(flags: Flags) -> Flags {
    if flags.contains(Flags::INBOUNDS) { flags | Flags::NUSW } else { flags }
}

/// Each flag follows a blank.
pub(crate) fn flags_text(flags: Flags) -> String {
    let shown = if flags.contains(Flags::INBOUNDS) { flags - Flags::NUSW } else { flags };
    keywords(shown).map(|(keyword, _)| format!(" {keyword}")).collect()
}

impl Opcode {
    pub fn allowed_flags(&self) -> Flags {
        let none = Flags::empty();
        let op = match *self {
            Self::Binary(op) => Op::Binary(op, none),
            Self::FNeg => Op::FNeg(none),
            Self::Cast(op) => Op::Cast(op, none),
            Self::ICmp(predicate) => Op::ICmp(predicate, none),
            Self::FCmp(predicate) => Op::FCmp(predicate, none),
            Self::Select => Op::Select(none),
            Self::Gep(_) => return Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            Self::Intrinsic(intrinsic) if signature(intrinsic).result == Slot::Floats => return Flags::FAST,
            Self::Intrinsic(_) | Self::Resize(_) | Self::Freeze | Self::Extract(_) | Self::Copy => return none,
        };
        op.allowed_flags(Version::DEFAULT)
    }

    /// The opcode that computes the same with the first two operands swapped.
    pub fn commuted(&self) -> Option<Self> {
        use BinaryOp::*;
        match self {
            Self::Binary(Add | Mul | And | Or | Xor | FAdd | FMul) => Some(self.clone()),
            Self::ICmp(predicate) => Some(Self::ICmp(predicate.swapped())),
            Self::FCmp(predicate) => Some(Self::FCmp(predicate.swapped())),
            Self::Intrinsic(intrinsic) => is_commutative(*intrinsic).then(|| self.clone()),
            _ => None,
        }
    }

    pub fn predicate(&self) -> Option<&'static str> {
        match self {
            Self::ICmp(predicate) => Some(predicate.keyword()),
            Self::FCmp(predicate) => Some(predicate.keyword()),
            _ => None,
        }
    }

    /// Of a comparison.
    pub fn inverse(&self) -> Option<Self> {
        match self {
            Self::ICmp(predicate) => Some(Self::ICmp(predicate.inverse())),
            // Each stands as far from the end as its inverse from the start.
            Self::FCmp(predicate) => {
                FloatPredicate::ALL.iter().rev().nth(*predicate as usize).map(|&it| Self::FCmp(it))
            }
            _ => None,
        }
    }

    /// Those that take the same operands, and that a fold might match by mistake.
    pub fn siblings(&self) -> Vec<Self> {
        use BinaryOp::*;
        let families: [&[BinaryOp]; 5] = [
            &[Add, Sub, Mul],
            &[And, Or, Xor],
            &[LShr, AShr, Shl],
            &[UDiv, SDiv, URem, SRem],
            &[FAdd, FSub, FMul, FDiv],
        ];
        let all: Vec<Self> = match self {
            Self::ICmp(_) => IntPredicate::ALL.iter().map(|&it| Self::ICmp(it)).collect(),
            Self::FCmp(_) => FloatPredicate::ALL[1..].iter().map(|&it| Self::FCmp(it)).collect(),
            Self::Binary(op) => {
                families.iter().filter(|it| it.contains(op)).flat_map(|it| *it).map(|&it| Self::Binary(it)).collect()
            }
            Self::Cast(CastOp::ZExt | CastOp::SExt) => vec![Self::Cast(CastOp::ZExt), Self::Cast(CastOp::SExt)],
            _ => Vec::new(),
        };
        all.into_iter().filter(|other| other != self).collect()
    }

    pub fn returns_pair(&self) -> bool {
        matches!(self, Self::Intrinsic(intrinsic) if signature(*intrinsic).result == Slot::WithOverflow)
    }

    /// An instruction of a module as an opcode and its operands, if rules have it.
    pub fn of<'i>(module: &gepard_ir::Module, inst: &'i gepard_ir::Inst) -> Option<(Self, &'i [gepard_ir::Value])> {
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
                let intrinsic = module.intrinsic(inst).filter(|&it| is_in_rules(it))?;
                return Some((Self::Intrinsic(intrinsic), &inst.operands[1..]));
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
