use super::{Attributes, BlockId, TypeId};
use crate::table::keywords::keywords;

keywords!(BinaryOp {
    Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
    Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
    FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
});

keywords!(CastOp {
    Trunc = "trunc", ZExt = "zext", SExt = "sext", FpTrunc = "fptrunc", FpExt = "fpext",
    FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp", SiToFp = "sitofp",
    PtrToInt = "ptrtoint", PtrToAddr = "ptrtoaddr", IntToPtr = "inttoptr",
    BitCast = "bitcast", AddrSpaceCast = "addrspacecast",
});

keywords!(IntPredicate {
    Eq = "eq", Ne = "ne", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
    Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
});

keywords!(FloatPredicate {
    False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
    Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
});

keywords!(AtomicOrdering {
    Unordered = "unordered", Monotonic = "monotonic", Acquire = "acquire", Release = "release",
    AcqRel = "acq_rel", SeqCst = "seq_cst",
});

keywords!(AtomicOp {
    Xchg = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or", Xor = "xor",
    Max = "max", Min = "min", UMax = "umax", UMin = "umin",
    UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap", USubCond = "usub_cond", USubSat = "usub_sat",
    FAdd = "fadd", FSub = "fsub", FMax = "fmax", FMin = "fmin", FMaximum = "fmaximum", FMinimum = "fminimum",
    FMaximumNum = "fmaximumnum", FMinimumNum = "fminimumnum",
});

impl AtomicOp {
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }
}

keywords!(TailKind { Tail = "tail", MustTail = "musttail", NoTail = "notail" });

bitflags::bitflags! {
    /// Poison and fast-math flags. `inbounds` implies `nusw`, whose bit is then not set.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
        const NNAN = 1 << 8;
        const NINF = 1 << 9;
        const NSZ = 1 << 10;
        const ARCP = 1 << 11;
        const CONTRACT = 1 << 12;
        const AFN = 1 << 13;
        const REASSOC = 1 << 14;
        const FAST = 0x7f << 8;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub ordering: AtomicOrdering,
    pub sync_scope: Option<String>,
}

/// How an instruction touches memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    /// In bytes; absent means the type's ABI alignment.
    pub align: Option<u64>,
    pub volatile: bool,
    pub atomic: Option<Box<Atomic>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InRange {
    /// `inrange(start, end)`, from LLVM 19.
    Bytes(i64, i64),
    /// The older marker, on the index at this position; the first index is at 0.
    Index(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    pub tag: String,
    pub operand_count: u32,
}

/// What `call`, `invoke` and `callbr` share. Their operands are the callee, `args.len()` arguments, then
/// each bundle's operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub function_type: TypeId,
    /// Absent for the C convention.
    pub convention: Option<String>,
    pub tail: Option<TailKind>,
    pub flags: Flags,
    pub attributes: Attributes,
    pub ret: Attributes,
    /// One entry for each argument.
    pub args: Vec<Attributes>,
    pub bundles: Vec<Bundle>,
}

keywords!(FuncletKind {
    CatchSwitch = "catchswitch", CatchPad = "catchpad", CleanupPad = "cleanuppad",
    CatchRet = "catchret", CleanupRet = "cleanupret",
});

/// An instruction of Windows' and WebAssembly's exception handling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Funclet {
    pub kind: FuncletKind,
    /// The handlers of a `catchswitch`, or where a `catchret` continues.
    pub targets: Vec<BlockId>,
    /// Absent when a `catchswitch` or `cleanupret` unwinds to the caller.
    pub unwind: Option<BlockId>,
}

/// What an instruction or a constant expression does. Each variant names its operands, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Left, right.
    Binary(BinaryOp, Flags),
    /// The value.
    FNeg(Flags),
    /// The value.
    Cast(CastOp, Flags),
    /// Left, right.
    ICmp(IntPredicate, Flags),
    /// Left, right.
    FCmp(FloatPredicate, Flags),
    /// Condition, then, else.
    Select(Flags),
    /// The value.
    Freeze,
    /// One value for each of `blocks`.
    Phi {
        blocks: Vec<BlockId>,
        flags: Flags,
    },
    /// Base, indices.
    Gep {
        source: TypeId,
        flags: Flags,
        in_range: Option<InRange>,
    },
    /// The element count, if there is one.
    Alloca {
        ty: TypeId,
        align: Option<u64>,
        inalloca: bool,
        swifterror: bool,
    },
    /// Pointer.
    Load(Access),
    /// Value, pointer.
    Store(Access),
    /// Pointer, value.
    AtomicRmw {
        operation: AtomicOp,
        access: Access,
    },
    /// Pointer, expected, new.
    CmpXchg {
        access: Access,
        failure: AtomicOrdering,
        weak: bool,
    },
    Fence(Atomic),
    /// Vector, index.
    ExtractElement,
    /// Vector, element, index.
    InsertElement,
    /// Two vectors. `None` is an undef or poison lane of the mask.
    ShuffleVector(Vec<Option<u32>>),
    /// Aggregate.
    ExtractValue(Vec<u32>),
    /// Aggregate, member.
    InsertValue(Vec<u32>),
    /// The list's pointer.
    VaArg,
    Call(Box<Call>),
    /// One constant for each clause; `filters[i]` tells `filter` from `catch`.
    LandingPad {
        cleanup: bool,
        filters: Vec<bool>,
    },

    /// The result, unless the function is void.
    Ret,
    Br(BlockId),
    /// Condition.
    CondBr {
        then: BlockId,
        otherwise: BlockId,
    },
    /// The value, then one constant for each of `cases`.
    Switch {
        default: BlockId,
        cases: Vec<BlockId>,
    },
    /// Address.
    IndirectBr(Vec<BlockId>),
    Invoke {
        call: Box<Call>,
        normal: BlockId,
        unwind: BlockId,
    },
    CallBr {
        call: Box<Call>,
        fallthrough: BlockId,
        indirect: Vec<BlockId>,
    },
    /// The exception.
    Resume,
    Unreachable,

    /// The parent pad, or the pad that is left; then a new pad's arguments.
    Funclet(Box<Funclet>),
}
