use std::fmt;
use std::str::FromStr;

/// A class of hazard that programs concentrate on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
}

impl Profile {
    pub const ALL: &[Profile] =
        &[Self::Scalar, Self::Gep, Self::Memory, Self::Constexpr, Self::Loop, Self::Alias, Self::Ipo, Self::Devirt];

    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Gep => "gep",
            Self::Memory => "memory",
            Self::Constexpr => "constexpr",
            Self::Loop => "loop",
            Self::Alias => "alias",
            Self::Ipo => "ipo",
            Self::Devirt => "devirt",
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is no profile's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownProfile(String);

impl fmt::Display for UnknownProfile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = Profile::ALL.iter().map(|profile| profile.name()).collect();
        write!(f, "there is no profile `{}`; the profiles are {}", self.0, names.join(", "))
    }
}

impl std::error::Error for UnknownProfile {}

impl FromStr for Profile {
    type Err = UnknownProfile;

    fn from_str(name: &str) -> Result<Self, UnknownProfile> {
        Self::ALL.iter().copied().find(|profile| profile.name() == name).ok_or_else(|| UnknownProfile(name.into()))
    }
}
