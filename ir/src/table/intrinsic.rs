//! The intrinsics that gepard knows. A row has:
//!
//! - the name, without `llvm.` and without types;
//! - the first version with it, where 15 stands for all older ones too;
//! - the [types that its full name spells](Intrinsic::overloads);
//! - its signatures, if the verifier is to check them.

use super::Version;
use super::keywords::keywords;

/// The types that a parameter or a result may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    // The first argument's type, which must be of integers, of floats or of pointers, or may be any.
    Ints,
    Floats,
    Pointers,
    First,
    /// Integers of any width, with as many lanes as the first argument.
    OtherInts,
    /// An `i1` for each lane of the first argument.
    Mask,
    /// The first argument's type with an overflow bit, in a struct.
    WithOverflow,
    /// Likewise with integers of any width, and with itself.
    WithExponent,
    Twice,
    /// The type of the result, and that of the first argument's elements.
    Result,
    FirstElement,
    /// A vector with as many lanes as the first one among the arguments, and one of `i1`.
    Lanes,
    LaneMask,
    IntVector,
    FloatVector,
    /// The element type of the last argument.
    Element,
    Int,
    Bit,
    Byte,
    ConstInt,
    ConstBit,
    Double,
    Pointer,
    Metadata,
    Void,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    pub params: &'static [Slot],
    pub result: Slot,
}

macro_rules! intrinsics {
    ($($name:ident = $keyword:literal, $since:literal, $overloads:expr $(, $(($($param:ident),*) -> $result:ident)|+)?;)*) => {
        keywords!(
            /// Its `keyword` is its name without `llvm.` and without types.
            Intrinsic { $($name = $keyword),* }
        );

        impl Intrinsic {
            /// An older LLVM takes it for an unknown function.
            pub fn exists_in(self, version: Version) -> bool {
                version >= match self { $(Self::$name => Version($since)),* }
            }

            /// Where the types that end its name come from: 0 is the result and 1 the first argument. For a result
            /// of two parts, the second is meant. Where parameters were dropped, the oldest form counts.
            pub fn overloads(self) -> &'static [usize] {
                match self { $(Self::$name => &$overloads),* }
            }

            /// A call has one of these. There are none if its types are not checked.
            pub fn signatures(self) -> &'static [Signature] {
                match self {
                    $(Self::$name => &[$($(Signature { params: &[$(Slot::$param),*], result: Slot::$result }),+)?]),*
                }
            }
        }
    };
}

intrinsics! {
    // Integers.
    Ctpop = "ctpop", 15, [0], (Ints) -> Ints;
    BSwap = "bswap", 15, [0], (Ints) -> Ints;
    BitReverse = "bitreverse", 15, [0], (Ints) -> Ints;
    Abs = "abs", 15, [0], (Ints, ConstBit) -> Ints;
    Ctlz = "ctlz", 15, [0], (Ints, ConstBit) -> Ints;
    Cttz = "cttz", 15, [0], (Ints, ConstBit) -> Ints;
    SMin = "smin", 15, [0], (Ints, Ints) -> Ints;
    SMax = "smax", 15, [0], (Ints, Ints) -> Ints;
    UMin = "umin", 15, [0], (Ints, Ints) -> Ints;
    UMax = "umax", 15, [0], (Ints, Ints) -> Ints;
    SAddSat = "sadd.sat", 15, [0], (Ints, Ints) -> Ints;
    UAddSat = "uadd.sat", 15, [0], (Ints, Ints) -> Ints;
    SSubSat = "ssub.sat", 15, [0], (Ints, Ints) -> Ints;
    USubSat = "usub.sat", 15, [0], (Ints, Ints) -> Ints;
    SShlSat = "sshl.sat", 15, [0], (Ints, Ints) -> Ints;
    UShlSat = "ushl.sat", 15, [0], (Ints, Ints) -> Ints;
    ClMul = "clmul", 22, [0], (Ints, Ints) -> Ints;
    PExt = "pext", 23, [0], (Ints, Ints) -> Ints;
    PDep = "pdep", 23, [0], (Ints, Ints) -> Ints;
    FShl = "fshl", 15, [0], (Ints, Ints, Ints) -> Ints;
    FShr = "fshr", 15, [0], (Ints, Ints, Ints) -> Ints;
    SMulFix = "smul.fix", 15, [0], (Ints, Ints, ConstInt) -> Ints;
    UMulFix = "umul.fix", 15, [0], (Ints, Ints, ConstInt) -> Ints;
    SDivFix = "sdiv.fix", 15, [0], (Ints, Ints, ConstInt) -> Ints;
    UDivFix = "udiv.fix", 15, [0], (Ints, Ints, ConstInt) -> Ints;
    SMulFixSat = "smul.fix.sat", 15, [0], (Ints, Ints, ConstInt) -> Ints;
    UMulFixSat = "umul.fix.sat", 15, [0], (Ints, Ints, ConstInt) -> Ints;
    SDivFixSat = "sdiv.fix.sat", 15, [0], (Ints, Ints, ConstInt) -> Ints;
    UDivFixSat = "udiv.fix.sat", 15, [0], (Ints, Ints, ConstInt) -> Ints;
    SCmp = "scmp", 19, [0, 1], (Ints, Ints) -> OtherInts;
    UCmp = "ucmp", 19, [0, 1], (Ints, Ints) -> OtherInts;
    SAddWithOverflow = "sadd.with.overflow", 15, [1], (Ints, Ints) -> WithOverflow;
    UAddWithOverflow = "uadd.with.overflow", 15, [1], (Ints, Ints) -> WithOverflow;
    SSubWithOverflow = "ssub.with.overflow", 15, [1], (Ints, Ints) -> WithOverflow;
    USubWithOverflow = "usub.with.overflow", 15, [1], (Ints, Ints) -> WithOverflow;
    SMulWithOverflow = "smul.with.overflow", 15, [1], (Ints, Ints) -> WithOverflow;
    UMulWithOverflow = "umul.with.overflow", 15, [1], (Ints, Ints) -> WithOverflow;

    // Floats.
    FAbs = "fabs", 15, [0], (Floats) -> Floats;
    Sqrt = "sqrt", 15, [0], (Floats) -> Floats;
    Floor = "floor", 15, [0], (Floats) -> Floats;
    Ceil = "ceil", 15, [0], (Floats) -> Floats;
    Trunc = "trunc", 15, [0], (Floats) -> Floats;
    Rint = "rint", 15, [0], (Floats) -> Floats;
    NearbyInt = "nearbyint", 15, [0], (Floats) -> Floats;
    Round = "round", 15, [0], (Floats) -> Floats;
    RoundEven = "roundeven", 15, [0], (Floats) -> Floats;
    Canonicalize = "canonicalize", 15, [0], (Floats) -> Floats;
    ArithmeticFence = "arithmetic.fence", 15, [0], (Floats) -> Floats;
    Sin = "sin", 15, [0], (Floats) -> Floats;
    Cos = "cos", 15, [0], (Floats) -> Floats;
    Tan = "tan", 19, [0], (Floats) -> Floats;
    Asin = "asin", 19, [0], (Floats) -> Floats;
    Acos = "acos", 19, [0], (Floats) -> Floats;
    Atan = "atan", 19, [0], (Floats) -> Floats;
    Sinh = "sinh", 19, [0], (Floats) -> Floats;
    Cosh = "cosh", 19, [0], (Floats) -> Floats;
    Tanh = "tanh", 19, [0], (Floats) -> Floats;
    Exp = "exp", 15, [0], (Floats) -> Floats;
    Exp2 = "exp2", 15, [0], (Floats) -> Floats;
    Exp10 = "exp10", 18, [0], (Floats) -> Floats;
    Log = "log", 15, [0], (Floats) -> Floats;
    Log2 = "log2", 15, [0], (Floats) -> Floats;
    Log10 = "log10", 15, [0], (Floats) -> Floats;
    CopySign = "copysign", 15, [0], (Floats, Floats) -> Floats;
    MinNum = "minnum", 15, [0], (Floats, Floats) -> Floats;
    MaxNum = "maxnum", 15, [0], (Floats, Floats) -> Floats;
    Minimum = "minimum", 15, [0], (Floats, Floats) -> Floats;
    Maximum = "maximum", 15, [0], (Floats, Floats) -> Floats;
    MinimumNum = "minimumnum", 20, [0], (Floats, Floats) -> Floats;
    MaximumNum = "maximumnum", 20, [0], (Floats, Floats) -> Floats;
    Pow = "pow", 15, [0], (Floats, Floats) -> Floats;
    Atan2 = "atan2", 20, [0], (Floats, Floats) -> Floats;
    Fma = "fma", 15, [0], (Floats, Floats, Floats) -> Floats;
    FMulAdd = "fmuladd", 15, [0], (Floats, Floats, Floats) -> Floats;
    Powi = "powi", 15, [0, 2], (Floats, OtherInts) -> Floats | (Floats, Int) -> Floats;
    Ldexp = "ldexp", 17, [0, 2], (Floats, OtherInts) -> Floats | (Floats, Int) -> Floats;
    Frexp = "frexp", 17, [1, 0], (Floats) -> WithExponent;
    SinCos = "sincos", 20, [1], (Floats) -> Twice;
    SinCosPi = "sincospi", 21, [1], (Floats) -> Twice;
    Modf = "modf", 21, [1], (Floats) -> Twice;
    Lround = "lround", 15, [0, 1], (Floats) -> OtherInts;
    Llround = "llround", 15, [0, 1], (Floats) -> OtherInts;
    Lrint = "lrint", 15, [0, 1], (Floats) -> OtherInts;
    Llrint = "llrint", 15, [0, 1], (Floats) -> OtherInts;
    FpToSiSat = "fptosi.sat", 15, [0, 1], (Floats) -> OtherInts;
    FpToUiSat = "fptoui.sat", 15, [0, 1], (Floats) -> OtherInts;
    IsFpClass = "is.fpclass", 15, [1], (Floats, ConstInt) -> Mask;
    ConstrainedFAdd = "experimental.constrained.fadd", 15, [0], (Floats, Floats, Metadata, Metadata) -> Floats;
    ConstrainedFSub = "experimental.constrained.fsub", 15, [0], (Floats, Floats, Metadata, Metadata) -> Floats;
    ConstrainedFMul = "experimental.constrained.fmul", 15, [0], (Floats, Floats, Metadata, Metadata) -> Floats;
    ConstrainedFDiv = "experimental.constrained.fdiv", 15, [0], (Floats, Floats, Metadata, Metadata) -> Floats;

    // Vectors.
    ReduceAdd = "vector.reduce.add", 15, [1], (IntVector) -> Element;
    ReduceMul = "vector.reduce.mul", 15, [1], (IntVector) -> Element;
    ReduceAnd = "vector.reduce.and", 15, [1], (IntVector) -> Element;
    ReduceOr = "vector.reduce.or", 15, [1], (IntVector) -> Element;
    ReduceXor = "vector.reduce.xor", 15, [1], (IntVector) -> Element;
    ReduceSMin = "vector.reduce.smin", 15, [1], (IntVector) -> Element;
    ReduceSMax = "vector.reduce.smax", 15, [1], (IntVector) -> Element;
    ReduceUMin = "vector.reduce.umin", 15, [1], (IntVector) -> Element;
    ReduceUMax = "vector.reduce.umax", 15, [1], (IntVector) -> Element;
    ReduceFMin = "vector.reduce.fmin", 15, [1], (FloatVector) -> Element;
    ReduceFMax = "vector.reduce.fmax", 15, [1], (FloatVector) -> Element;
    ReduceFMinimum = "vector.reduce.fminimum", 17, [1], (FloatVector) -> Element;
    ReduceFMaximum = "vector.reduce.fmaximum", 17, [1], (FloatVector) -> Element;
    ReduceFMinimumNum = "vector.reduce.fminimumnum", 24, [1], (FloatVector) -> Element;
    ReduceFMaximumNum = "vector.reduce.fmaximumnum", 24, [1], (FloatVector) -> Element;
    ReduceFAdd = "vector.reduce.fadd", 15, [2], (Element, FloatVector) -> Element;
    ReduceFMul = "vector.reduce.fmul", 15, [2], (Element, FloatVector) -> Element;
    VectorReverse = "vector.reverse", 19, [0], (First) -> First;
    VectorSplice = "vector.splice", 19, [0], (First, First, ConstInt) -> First;
    VectorSpliceLeft = "vector.splice.left", 22, [0], (First, First, Int) -> First;
    VectorSpliceRight = "vector.splice.right", 22, [0], (First, First, Int) -> First;
    VectorCompress = "experimental.vector.compress", 19, [0], (First, LaneMask, First) -> First;
    ExtractLastActive = "experimental.vector.extract.last.active", 20, [1], (Lanes, LaneMask, FirstElement) -> FirstElement;
    CttzElts = "experimental.cttz.elts", 18, [0, 1], (IntVector, ConstBit) -> Int;
    PartialReduceAdd = "vector.partial.reduce.add", 22, [0, 2], (Ints, IntVector) -> Ints;
    VScale = "vscale", 15, [0], () -> Int;
    StepVector = "stepvector", 20, [0], () -> IntVector;
    GetVectorLength = "experimental.get.vector.length", 17, [1], (Int, ConstInt, ConstBit) -> Int;
    VectorInterleave2 = "vector.interleave2", 19, [0];
    VectorDeinterleave2 = "vector.deinterleave2", 19, [1];
    VectorInterleave3 = "vector.interleave3", 21, [0];
    VectorDeinterleave3 = "vector.deinterleave3", 21, [1];
    VectorInterleave4 = "vector.interleave4", 21, [0];
    VectorDeinterleave4 = "vector.deinterleave4", 21, [1];
    VectorInterleave5 = "vector.interleave5", 21, [0];
    VectorDeinterleave5 = "vector.deinterleave5", 21, [1];
    VectorInterleave6 = "vector.interleave6", 21, [0];
    VectorDeinterleave6 = "vector.deinterleave6", 21, [1];
    VectorInterleave7 = "vector.interleave7", 21, [0];
    VectorDeinterleave7 = "vector.deinterleave7", 21, [1];
    VectorInterleave8 = "vector.interleave8", 21, [0];
    VectorDeinterleave8 = "vector.deinterleave8", 21, [1];
    VectorExtract = "vector.extract", 15, [0, 1];
    GetActiveLaneMask = "get.active.lane.mask", 15, [0, 1];
    VectorInsert = "vector.insert", 15, [0, 2];
    MaskedLoad = "masked.load", 15, [0, 1];
    MaskedGather = "masked.gather", 15, [0, 1];
    MaskedStore = "masked.store", 15, [1, 2];
    MaskedScatter = "masked.scatter", 15, [1, 2];
    ExpandLoad = "masked.expandload", 15, [0], (Pointer, LaneMask, Result) -> Lanes;
    CompressStore = "masked.compressstore", 15, [1], (Lanes, Pointer, LaneMask) -> Void;
    MaskedUDiv = "masked.udiv", 23, [0], (Ints, Ints, Mask) -> Ints;
    MaskedSDiv = "masked.sdiv", 23, [0], (Ints, Ints, Mask) -> Ints;
    MaskedURem = "masked.urem", 23, [0], (Ints, Ints, Mask) -> Ints;
    MaskedSRem = "masked.srem", 23, [0], (Ints, Ints, Mask) -> Ints;

    // With an explicit vector length. Those that only add a mask and a length to another operation are `Predicated`.
    VpLoad = "vp.load", 15, [0, 1], (Pointer, LaneMask, Int) -> Lanes;
    VpStore = "vp.store", 15, [1, 2], (Lanes, Pointer, LaneMask, Int) -> Void;
    VpGather = "vp.gather", 15, [0, 1], (Pointers, LaneMask, Int) -> Lanes;
    VpScatter = "vp.scatter", 15, [1, 2], (Lanes, Lanes, LaneMask, Int) -> Void;
    VpStridedLoad = "experimental.vp.strided.load", 15, [0, 1, 2], (Pointer, Int, LaneMask, Int) -> Lanes;
    VpStridedStore = "experimental.vp.strided.store", 15, [1, 2, 3], (Lanes, Pointer, Int, LaneMask, Int) -> Void;
    VpSelect = "vp.select", 15, [0], (LaneMask, Result, Result, Int) -> Lanes;
    VpMerge = "vp.merge", 15, [0], (LaneMask, Result, Result, Int) -> Lanes;
    VpReverse = "experimental.vp.reverse", 18, [0], (First, LaneMask, Int) -> First;
    VpSplice = "experimental.vp.splice", 15, [0], (First, First, ConstInt, LaneMask, Int, Int) -> First;

    // Memory.
    MemCpy = "memcpy", 15, [1, 2, 3], (Pointer, Pointer, Int, ConstBit) -> Void;
    MemCpyInline = "memcpy.inline", 15, [1, 2, 3], (Pointer, Pointer, Int, ConstBit) -> Void;
    MemMove = "memmove", 15, [1, 2, 3], (Pointer, Pointer, Int, ConstBit) -> Void;
    MemSet = "memset", 15, [1, 3], (Pointer, Byte, Int, ConstBit) -> Void;
    MemSetInline = "memset.inline", 15, [1, 3], (Pointer, Byte, Int, ConstBit) -> Void;
    LifetimeStart = "lifetime.start", 15, [2], (Pointer) -> Void | (ConstInt, Pointer) -> Void;
    LifetimeEnd = "lifetime.end", 15, [2], (Pointer) -> Void | (ConstInt, Pointer) -> Void;
    InvariantStart = "invariant.start", 15, [2], (ConstInt, Pointer) -> Pointer;
    InvariantEnd = "invariant.end", 15, [3], (Pointer, ConstInt, Pointer) -> Void;
    LaunderInvariantGroup = "launder.invariant.group", 15, [0], (Pointers) -> Pointers;
    StripInvariantGroup = "strip.invariant.group", 15, [0], (Pointers) -> Pointers;
    ThreadLocalAddress = "threadlocal.address", 16, [0], (Pointers) -> Pointers;
    PtrMask = "ptrmask", 15, [0, 2], (Pointers, OtherInts) -> Pointers;
    ObjectSize = "objectsize", 15, [0, 1], (Pointer, ConstBit, ConstBit, ConstBit) -> Int;
    LoadRelative = "load.relative", 15, [2];
    StackSave = "stacksave", 15, [0];
    StackRestore = "stackrestore", 15, [1];
    VaStart = "va_start", 15, [1];
    VaEnd = "va_end", 15, [1];
    VaCopy = "va_copy", 15, [1];
    Prefetch = "prefetch", 15, [1];
    NoAliasScopeDecl = "experimental.noalias.scope.decl", 15, [], (Metadata) -> Void;

    // Facts, hints and control.
    Assume = "assume", 15, [], (Bit) -> Void;
    Expect = "expect", 15, [0], (Ints, Ints) -> Ints;
    ExpectWithProbability = "expect.with.probability", 15, [0], (Ints, Ints, Double) -> Ints;
    IsConstant = "is.constant", 15, [1], (Any) -> Bit;
    SsaCopy = "ssa.copy", 15, [0], (First) -> First;
    Trap = "trap", 15, [], () -> Void;
    DebugTrap = "debugtrap", 15, [], () -> Void;
    DoNothing = "donothing", 15, [], () -> Void;
    SideEffect = "sideeffect", 15, [], () -> Void;
    UbsanTrap = "ubsantrap", 15, [], (ConstInt) -> Void;
    TypeTest = "type.test", 15, [], (Pointer, Metadata) -> Bit;
    PublicTypeTest = "public.type.test", 15, [], (Pointer, Metadata) -> Bit;
    TypeCheckedLoad = "type.checked.load", 15, [], (Pointer, Int, Metadata) -> Any;
    TypeCheckedLoadRelative = "type.checked.load.relative", 17, [], (Pointer, Int, Metadata) -> Any;
    WidenableCondition = "experimental.widenable.condition", 15, [];
    AllowRuntimeCheck = "allow.runtime.check", 19, [];
    AllowUbsanCheck = "allow.ubsan.check", 19, [];
    EhTypeIdFor = "eh.typeid.for", 15, [1], (Pointer) -> Int;
    LocalEscape = "localescape", 15, [];
    ConvergenceAnchor = "experimental.convergence.anchor", 17, [];
    ConvergenceEntry = "experimental.convergence.entry", 17, [];
    ConvergenceLoop = "experimental.convergence.loop", 17, [];
    Deoptimize = "experimental.deoptimize", 15, [0];

    // For debuggers and other tools.
    DbgValue = "dbg.value", 15, [];
    DbgDeclare = "dbg.declare", 15, [];
    DbgLabel = "dbg.label", 15, [];
    DbgAssign = "dbg.assign", 16, [];
    DbgAddr = "dbg.addr", 15, [];
    PseudoProbe = "pseudoprobe", 15, [];
    Annotation = "annotation", 15, [0, 2];
    PtrAnnotation = "ptr.annotation", 15, [0, 2];
    VarAnnotation = "var.annotation", 15, [1, 2];

    // gepard's own, with which rules state their preconditions. To LLVM they are unknown functions.
    GepardTrueOrPoison = "gepard.true.or.poison", 15, [];
    GepardNotUndef = "gepard.not.undef", 15, [1];
}

/// What the names of intrinsics, and of the variables that LLVM gives a meaning, start with.
const PREFIX: &str = "llvm.";

/// The most words in a name without its types.
const MAX_WORDS: usize = 8;

impl Intrinsic {
    /// Whether LLVM keeps this name of a global to itself, be it in the table or not.
    pub fn is_reserved(name: &str) -> bool {
        name.starts_with(PREFIX)
    }

    /// The intrinsic that a function of this name is. The types that end the name are not compared with the
    /// function's, since LLVM corrects them. Anything else after a known name makes an unknown one.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix(PREFIX)?;
        stems(name).find_map(|stem| {
            let intrinsic = Self::from_keyword(stem).or_else(|| Self::once_named(stem))?;
            (stem == name || !intrinsic.overloads().is_empty()).then_some(intrinsic)
        })
    }

    /// The name of any intrinsic, be it in the table or not, without `llvm.` and without types.
    pub fn stem(name: &str) -> Option<&str> {
        stems(name.strip_prefix(PREFIX)?).next()
    }

    /// The names that LLVM upgrades.
    fn once_named(stem: &str) -> Option<Self> {
        match stem.strip_prefix("experimental.")? {
            "vector.reduce.v2.fadd" => Some(Self::ReduceFAdd),
            "vector.reduce.v2.fmul" => Some(Self::ReduceFMul),
            stem => Self::from_keyword(stem).filter(|_| stem.starts_with("vector.") || stem == "stepvector"),
        }
    }

    /// Whether this version knows the intrinsic under this name, which may be an older one.
    pub(crate) fn is_known_as(self, name: &str, version: Version) -> bool {
        self.exists_in(version) || !name.starts_with(&self.full_name([""; 0]))
    }

    /// The name of a declaration, given the spellings of its overloaded types, such as `v4i32`.
    pub fn full_name(self, types: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        types.into_iter().fold(format!("{PREFIX}{self}"), |name, ty| name + "." + ty.as_ref())
    }

    pub fn is_lifetime_marker(self) -> bool {
        matches!(self, Self::LifetimeStart | Self::LifetimeEnd)
    }

    /// Whether it folds the lanes of a vector into one value.
    pub fn is_reduction(self) -> bool {
        self.signatures().iter().any(|signature| signature.result == Slot::Element)
    }

    /// Whether it is what a debug record was before.
    pub fn is_debug(self) -> bool {
        matches!(self, Self::DbgValue | Self::DbgDeclare | Self::DbgLabel | Self::DbgAssign | Self::DbgAddr)
    }
}

/// The starts of a name that only types follow.
fn stems(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]).take(MAX_WORDS);
    ends.filter(move |&end| name.get(end + 1..).is_none_or(starts_with_type)).map(|end| &name[..end])
}

/// Whether the rest of a name starts with a type, or with the number that keeps two declarations apart.
fn starts_with_type(rest: &str) -> bool {
    let (letters, after) = rest.split_at(rest.find(|it: char| !it.is_ascii_lowercase()).unwrap_or(rest.len()));
    match letters {
        "" | "i" | "b" | "f" | "bf" | "ppcf" | "p" | "v" | "nxv" | "a" => {
            after.starts_with(|it: char| it.is_ascii_digit())
        }
        "s" | "sl" => after.starts_with('_'),
        _ => false,
    }
}
