//! The releases of LLVM, and what tells them apart.
//!
//! The versions that bring or drop a feature are exact at 15, 16, 19, 22 and 23, which are tested.

use serde::{Deserialize, Serialize};
use std::ops::RangeBounds;

/// A major version of LLVM, such as 22.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Version(pub u32);

impl Version {
    /// The oldest version with opaque pointers by default.
    pub const OLDEST: Version = Version(15);
    /// The newest version whose meaning is fully modelled, for use where no LLVM is named.
    pub const DEFAULT: Version = Version(22);
    /// The newest version whose syntax is known.
    pub const NEWEST: Version = Version(23);

    /// From the oldest to the newest.
    pub fn known() -> impl Iterator<Item = Version> {
        (Self::OLDEST.0..=Self::NEWEST.0).map(Version)
    }
}

macro_rules! features {
    ($($(#[$doc:meta])* $name:ident = $versions:expr;)*) => {
        /// Something that only some versions of LLVM can spell, or a rule that only some have.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Feature { $($(#[$doc])* $name),* }

        impl Version {
            pub fn has(self, feature: Feature) -> bool {
                match feature { $(Feature::$name => RangeBounds::<u32>::contains(&$versions, &self.0)),* }
            }
        }
    };
}

features! {
    // Flags.
    DisjointOr = 18..;
    NonNegativeZExt = 18..;
    NonNegativeUiToFp = 19..;
    /// `nuw` and `nsw` on `trunc`.
    TruncWrapFlags = 19..;
    /// `nuw` and `nusw` on `getelementptr`.
    GepWrapFlags = 19..;
    SameSign = 20..;
    /// On `fpext` and `fptrunc`.
    FastMathOnFloatResize = 20..;
    /// On `uitofp` and `sitofp`.
    FastMathOnIntToFloat = 23..;

    // Instructions.
    PtrToAddr = 22..;
    /// `atomicrmw uinc_wrap` and `udec_wrap`.
    AtomicWrap = 16..;
    /// `atomicrmw usub_cond` and `usub_sat`.
    AtomicGuardedSub = 20..;
    /// `atomicrmw fmaximum` and `fminimum`.
    AtomicMaximum = 21..;
    /// `atomicrmw fmaximumnum` and `fminimumnum`.
    AtomicMaximumNum = 23..;
    /// An atomic `load` or `store` of a vector.
    AtomicVectorAccess = 22..;
    /// An integer operation of `atomicrmw` on a vector.
    AtomicIntegerVectors = 23..;
    /// An unset lane of a shuffle is poison, not undef.
    PoisonShuffleLanes = 17..;
    RangeOnVectors = 17..;
    DebugRecords = 19..;
    /// Lifetime markers take no size, and only an alloca.
    UnsizedLifetime = 22..;
    /// The mask of `llvm.ptrmask` must be as wide as an index.
    IndexWidePtrMask = 18..;
    /// The masked accesses take their alignment from an attribute, not from an argument.
    MaskedAlignAttribute = 22..;

    // Constants.
    FNegExpression = ..=15;
    SelectExpression = ..=16;
    /// `and`, `or`, the right shifts, the extensions and the casts of floats.
    LogicAndExtensionExpressions = ..=17;
    /// `shl`, `icmp` and `fcmp`.
    ShlAndCompareExpressions = ..=18;
    MulExpression = ..=20;
    Splat = 18..;
    /// `inrange(start, end)`, in place of the marker on an index.
    InRangeBytes = 19..;
    PtrAuthConstant = 19..;
    /// `f0x...`, in place of `0x...` and its lettered kin.
    FloatBitLiterals = 23..;

    // Types.
    TargetTypes = 16..;
    ByteType = 23..;
    MmxType = ..=19;

    // Attributes. Which version has which keyword is in their own table.
    ErrnoMemory = 21..;
    /// `target_mem0` and `target_mem1`.
    TargetMemory = 22..;
    /// `target_mem`, for all of these at once.
    AllTargetMemory = 23..;
    /// `dead_on_return(N)`.
    SizedDeadOnReturn = 23..;

    // Globals and modules.
    CodeModel = 18..;
    PreferredAlignment = 23..;
    ModuleAsmProperties = 23..;
    /// `o` and `z` on a pointer of the data layout.
    LayoutNullValue = 23..;
    /// `ve` in the data layout.
    ElementAlignedVectors = 23..;

    // Rules of meaning.
    /// A broken `!range`, `!nonnull` or `!align` is UB, and not poison.
    BrokenMetadataIsUb = ..=15;
    /// `inbounds` needs a base that is in bounds even if all indices are zero.
    ZeroIndicesNeedObject = ..=16;
    SRetIsWritable = ..=17;
    /// The payload of a NaN result is the preferred one or an operand's.
    NanPayloadRules = 18..;
    /// `minnum` and `maxnum` take -0 to be less than +0.
    MinNumOrdersZeros = 21..;
    /// A lifetime marker on what is no alloca fills it with poison.
    LifetimeMarkerPoisons = ..=21;
    /// `icmp` looks only at the index bits of a pointer.
    ComparesIndexBits = 22..;
    /// `llvm.get.active.lane.mask` takes a count of 0.
    EmptyActiveLaneMask = 22..;
    /// `dereferenceable` holds where it is claimed, and a later call may free the object.
    DereferenceableAtPoint = 23..;
    /// A `nofree` function may not have another thread free for it either.
    NoFreeByOtherThreads = 23..;
    /// Any volatile access may trap, and not only a store.
    VolatileMayTrap = 23..;
    /// A volatile access captures the address and does not synchronize.
    VolatileOnlyShowsAddress = 23..;
    /// A number that does not fill its bytes is stored with zeros, and its load is poison unless they are there.
    ZeroPadding = 23..;
    /// `nsz` frees the signs of operands, and not that of the result.
    NszOnOperands = 23..;
    /// `denormal_fpenv` takes the place of the string attributes, which then mean nothing.
    DenormalEnvironment = 23..;
    /// An allocation function says whether it sets `errno`.
    AllocationSetsErrno = 23..;

    // Folds that are known to be unsound.
    /// A pointer is replaced by any other that compared equal to it.
    FoldsEqualPointers = ..=21;
    FoldsUninitializedLoadToPoison = ..=21;
}
