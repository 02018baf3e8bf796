//! Keyword tables.

use crate::{Captured, Flags, ModRef};

/// In the order in which LLVM prints them. A name for several bits comes before its parts.
pub const FLAGS: &[(&str, Flags)] = &[
    ("inbounds", Flags::INBOUNDS),
    ("nusw", Flags::NUSW),
    ("nuw", Flags::NUW),
    ("nsw", Flags::NSW),
    ("exact", Flags::EXACT),
    ("disjoint", Flags::DISJOINT),
    ("samesign", Flags::SAMESIGN),
    ("fast", Flags::FAST),
    ("reassoc", Flags::REASSOC),
    ("nnan", Flags::NNAN),
    ("ninf", Flags::NINF),
    ("nsz", Flags::NSZ),
    ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT),
    ("afn", Flags::AFN),
    ("nneg", Flags::NNEG),
];

impl Flags {
    /// Each flag's keyword, in the order in which LLVM prints them. `fast` comes before its parts.
    pub const KEYWORDS: &[(&str, Flags)] = FLAGS;
}

pub const FLOAT_CLASSES: &[(&str, u16)] = &[
    ("all", 0x3ff),
    ("nan", 0x3),
    ("snan", 0x1),
    ("qnan", 0x2),
    ("inf", 0x204),
    ("ninf", 0x4),
    ("pinf", 0x200),
    ("zero", 0x60),
    ("nzero", 0x20),
    ("pzero", 0x40),
    ("sub", 0x90),
    ("nsub", 0x10),
    ("psub", 0x80),
    ("norm", 0x108),
    ("nnorm", 0x8),
    ("pnorm", 0x100),
];

pub const CAPTURED: &[(&str, Captured)] = &[
    ("address", Captured::ADDRESS),
    ("address_is_null", Captured::ADDRESS_IS_NULL),
    ("provenance", Captured::PROVENANCE),
    ("read_provenance", Captured::READ_PROVENANCE),
];

pub const MOD_REFS: &[(&str, ModRef)] =
    &[("none", ModRef::empty()), ("read", ModRef::READ), ("write", ModRef::WRITE), ("readwrite", ModRef::all())];

pub fn keyword_of<T: PartialEq>(table: &[(&'static str, T)], value: T) -> &'static str {
    table.iter().find(|(_, entry)| *entry == value).map_or("", |(keyword, _)| keyword)
}

/// The keywords that together name the bits of `set`.
pub fn keywords_of<T>(table: &[(&'static str, T)], mut set: T) -> impl Iterator<Item = &'static str>
where
    T: Copy + PartialEq + std::ops::BitAnd<Output = T> + std::ops::BitXor<Output = T>,
{
    table.iter().filter_map(move |&(keyword, bits)| {
        if set & bits != bits {
            return None;
        }
        set = set ^ bits;
        Some(keyword)
    })
}

/// Whether an alias's target that starts with this opcode is written without its type.
pub fn is_untyped_aliasee(opcode: &str) -> bool {
    matches!(opcode, "bitcast" | "getelementptr" | "addrspacecast" | "inttoptr")
}
