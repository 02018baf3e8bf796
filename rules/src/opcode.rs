//! The instructions that a rule may use, and their flags.

use gepard_ir::{
    Access, BinaryOp, CastOp, Flags, FloatPredicate, Function, Inst, IntPredicate, Intrinsic, Module, Op, Signature,
    Slot, TypeId, Value, Version,
};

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
    /// A member of the result of an intrinsic that returns two values.
    Extract(u32),
    /// Another name for its operand.
    Copy,
    Across(Across),
    /// With its alignment.
    Load(u64),
    /// One in an arm has the condition as its third operand, and here the value that it has there.
    Store(u64, Option<bool>),
    /// A branch on the first operand, and the phi where its arms meet.
    Phi,
    /// The result of a side that only stores. Its operand is the last pointer that the source stores through.
    Void,
}

/// An operation that does not go lane by lane.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Across {
    Reduce(Intrinsic),
    Reverse,
    /// The first lane in all.
    Broadcast,
    Shuffle(Vec<Option<u32>>),
    Extract,
    Insert,
}

fn is_reduction(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic.signatures(), [only] if only.result == Slot::Element
        && matches!(only.params, [Slot::IntVector | Slot::FloatVector] | [Slot::Element, Slot::FloatVector]))
}

impl Across {
    /// The mask at this length, if it is a shuffle.
    pub fn mask(&self, count: u32) -> Option<Vec<Option<u32>>> {
        match self {
            Self::Reverse => Some((0..count).rev().map(Some).collect()),
            Self::Broadcast => Some(vec![Some(0); count as usize]),
            Self::Shuffle(mask) => Some(mask.clone()),
            _ => None,
        }
    }
}

fn is_pair(slot: Slot) -> bool {
    matches!(slot, Slot::WithOverflow | Slot::WithExponent | Slot::Twice)
}

/// Whether rules have it: it has no effects, and works lane by lane.
fn is_in_rules(intrinsic: Intrinsic) -> bool {
    use Slot::*;
    let is_number =
        |slot: &Slot| matches!(slot, Ints | Floats | OtherInts | Mask | ConstBit | ConstInt) || is_pair(*slot);
    let computes = |it: &Signature| {
        matches!(it.params.first(), Some(Ints | Floats)) && is_number(&it.result) && it.params.iter().all(is_number)
    };
    intrinsic.signatures().first().is_some_and(computes) || intrinsic == Intrinsic::PtrMask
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
pub(crate) fn intrinsic_named(name: &str) -> Option<Opcode> {
    ["", "llvm.", "llvm.vector."]
        .iter()
        .find_map(|prefix| Opcode::calling(Intrinsic::named(&format!("{prefix}{name}"))?))
}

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
    fn calling(intrinsic: Intrinsic) -> Option<Self> {
        match intrinsic {
            Intrinsic::VectorReverse => Some(Self::Across(Across::Reverse)),
            _ if is_reduction(intrinsic) => Some(Self::Across(Across::Reduce(intrinsic))),
            _ => is_in_rules(intrinsic).then_some(Self::Intrinsic(intrinsic)),
        }
    }

    /// `None` for a GEP, which takes any number of operands.
    pub fn arity(&self) -> Option<usize> {
        use Across::*;
        Some(match self {
            Self::Gep(_) => return None,
            Self::Intrinsic(it) | Self::Across(Reduce(it)) => signature(*it).params.len(),
            Self::Select | Self::Phi | Self::Store(_, Some(_)) | Self::Across(Insert) => 3,
            Self::Binary(_) | Self::ICmp(_) | Self::FCmp(_) | Self::Store(..) | Self::Across(Shuffle(_) | Extract) => 2,
            _ => 1,
        })
    }

    /// Whether it matters where it stands, even if its operands are constants.
    pub fn has_place(&self) -> bool {
        matches!(self, Self::Load(_) | Self::Store(..) | Self::Phi | Self::Void)
    }

    pub fn may_trap(&self) -> bool {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        matches!(self, Self::Load(_) | Self::Binary(UDiv | SDiv | URem | SRem))
    }

    pub fn allowed_flags(&self) -> Flags {
        let none = Flags::empty();
        let op = match *self {
            Self::Binary(op) => Op::Binary(op, none),
            Self::FNeg => Op::FNeg(none),
            Self::Cast(op) => Op::Cast(op, none),
            Self::ICmp(predicate) => Op::ICmp(predicate, none),
            Self::FCmp(predicate) => Op::FCmp(predicate, none),
            Self::Select | Self::Phi => Op::Select(none),
            Self::Gep(_) => return Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            Self::Intrinsic(intrinsic) if matches!(signature(intrinsic).result, Slot::Floats | Slot::Twice) => {
                return Flags::FAST;
            }
            Self::Across(Across::Reduce(it)) if signature(it).params.contains(&Slot::FloatVector) => {
                return Flags::FAST;
            }
            _ => return none,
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
            Self::Across(Across::Reduce(_)) => {
                use Intrinsic::{ReduceAdd, ReduceAnd, ReduceOr, ReduceUMax};
                [ReduceAdd, ReduceAnd, ReduceOr, ReduceUMax].map(|it| Self::Across(Across::Reduce(it))).into()
            }
            _ => Vec::new(),
        };
        all.into_iter().filter(|other| other != self).collect()
    }

    /// What its result is like, if that has two members.
    pub fn pair(&self) -> Option<Slot> {
        let Self::Intrinsic(intrinsic) = self else { return None };
        Some(signature(*intrinsic).result).filter(|&it| is_pair(it))
    }

    pub fn returns_pair(&self) -> bool {
        self.pair().is_some()
    }

    /// An instruction of a module as an opcode and its operands, if rules have it.
    pub fn of<'i>(module: &Module, function: &Function, inst: &'i Inst) -> Option<(Self, &'i [Value])> {
        let first_type = || module.type_of(function, inst.operands[0]);
        let alignment = |access: &Access, ty: TypeId| {
            let is_simple = !access.volatile && access.atomic.is_none();
            is_simple.then(|| access.align.unwrap_or_else(|| module.layout.abi_align(&module.types, ty)))
        };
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
            Op::Load(access) => Self::Load(alignment(access, inst.ty)?),
            Op::Store(access) => Self::Store(alignment(access, first_type())?, None),
            Op::ExtractElement => Self::Across(Across::Extract),
            Op::InsertElement => Self::Across(Across::Insert),
            Op::ShuffleVector(mask) => {
                let count = module.types.lanes(first_type())?;
                match [Across::Broadcast, Across::Reverse].into_iter().find(|it| it.mask(count).as_ref() == Some(mask))
                {
                    Some(general) => return Some((Self::Across(general), &inst.operands[..1])),
                    None => Self::Across(Across::Shuffle(mask.clone())),
                }
            }
            Op::Call(_) => return Some((Self::calling(module.intrinsic(inst)?)?, &inst.operands[1..])),
            _ => return None,
        };
        Some((opcode, &inst.operands))
    }
}

/// A type with its named structs spelled out.
pub(crate) fn structure(module: &Module, ty: TypeId) -> String {
    match &module.types[ty] {
        gepard_ir::Type::Array { element, len } => format!("[{len} x {}]", structure(module, *element)),
        gepard_ir::Type::Struct { fields, packed, .. } => {
            let fields = fields.iter().map(|&field| structure(module, field)).collect::<Vec<_>>().join(", ");
            if *packed { format!("<{{ {fields} }}>") } else { format!("{{ {fields} }}") }
        }
        _ => module.type_text(ty),
    }
}
