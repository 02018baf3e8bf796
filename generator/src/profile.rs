use strum::VariantNames;

/// A class of hazard that programs concentrate on.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", parse_err_ty = UnknownProfile, parse_err_fn = UnknownProfile::named)]
pub enum Profile {
    /// Integers, floats, vectors and aggregates, with poison flags, selects, casts and intrinsics.
    Scalar,
    /// Address arithmetic: many spellings of one offset, merged, compared and selected.
    Gep,
    /// Loads, stores and transfers of different types and sizes on the same bytes.
    Memory,
    /// Opaque constant expressions where a fold expects a plain constant.
    Constexpr,
    /// Induction variables, reductions, arrays and early exits.
    Loop,
    /// Alias metadata, `noalias`, volatile and atomic accesses, address spaces and exceptions.
    Alias,
    /// Several functions and internal variables, for the passes that look across calls.
    Ipo,
    /// Class hierarchies and virtual calls.
    Devirt,
    /// What clang and rustc emit around calls: attributes, temporaries, allocators, exceptions and linkage.
    Calls,
    /// Loops for AArch64 with SVE and RISC-V with V, of which the vectorizer makes scalable vectors.
    Scalable,
    /// Fast-math flags, wide floats, denormal modes, and the intrinsics that scale or round.
    Float,
    /// The C library: strings, output and libm.
    Library,
    /// Fixed and scalable vectors under masks and explicit lengths.
    Vector,
    /// The intrinsics of x86, NEON and SVE.
    Target,
    /// Operand bundles, `indirectbr`, `callbr`, `musttail` and invariant memory.
    Control,
    /// Memory that is read as another type than was stored: bytes, odd widths, volatile accesses.
    Bytes,
}

impl Profile {
    pub const ALL: &[Profile] = <Self as strum::VariantArray>::VARIANTS;
    /// Those of a campaign that names none. Stored libFuzzer artifacts pick from this list by position.
    pub const USUAL: &[Profile] =
        &[Self::Scalar, Self::Gep, Self::Memory, Self::Constexpr, Self::Loop, Self::Alias, Self::Ipo, Self::Devirt];

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A name that is no profile's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no profile `{0}`; the profiles are {names}", names = Profile::VARIANTS.join(", "))]
pub struct UnknownProfile(String);

impl UnknownProfile {
    fn named(name: &str) -> Self {
        Self(name.into())
    }
}
