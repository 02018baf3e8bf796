//! The ways to pass a number or a record: the attributes of each, and what it lets the callee do.

use super::unit::{Language, Unit};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Number,
    /// `S *`.
    Pointer,
    /// A pointer that the callee does not keep.
    Lent,
    /// A pointer that the callee neither keeps nor writes through.
    Inspected,
    /// `S *restrict`.
    Restrict,
    /// `S &`, or `this`.
    Reference,
    /// `&S`.
    Shared,
    /// `&mut S`.
    Unique,
    /// `Box<S>`, which the callee frees.
    Boxed,
    ByValue,
    /// A temporary that dies with the call.
    Moved,
    /// A temporary that the callee only reads.
    Immutable,
    /// The callee writes all of it before it reads any.
    Out,
    /// Where the result goes.
    Result,
}

/// What may be done with a record besides reading it. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Right {
    Read,
    Write,
    /// Its address may be stored, returned, or shown by a volatile access.
    Capture,
}

impl Passing {
    /// A way to pass a record that stays the caller's or is a copy, and that gives the callee at least `right`.
    pub fn draw(unit: &Unit, right: Right) -> Self {
        use Passing::*;
        let choices: &[(u32, Passing)] = match unit.language {
            Language::C => &[(6, Pointer), (3, Lent), (3, Inspected), (4, Restrict), (2, ByValue)],
            Language::Cpp => &[(3, Pointer), (7, Reference), (2, Lent), (2, Inspected), (2, ByValue), (1, Moved)],
            Language::Rust => &[(7, Shared), (7, Unique), (1, Pointer), (1, Lent), (2, Moved), (2, Immutable)],
        };
        let suited = choices.iter().copied().filter(|(_, passing)| passing.right() >= right);
        unit.dice.weighted_any(suited).unwrap_or(Pointer)
    }

    pub fn right(self) -> Right {
        use Passing::*;
        match self {
            Number | Inspected | Shared | Immutable => Right::Read,
            Lent | Boxed | ByValue | Moved | Out | Result => Right::Write,
            Pointer | Restrict | Reference | Unique => Right::Capture,
        }
    }

    /// Whether the argument is the caller's own number or record, which it can pass again.
    pub fn is_borrowed(self) -> bool {
        use Passing::*;
        match self {
            Number | Pointer | Lent | Inspected | Restrict | Reference | Shared | Unique | Out => true,
            Boxed | ByValue | Moved | Immutable | Result => false,
        }
    }

    /// The type and the attributes, which are the same for a parameter and its argument.
    pub fn spell(self, unit: &Unit) -> String {
        let (ty, align, size) = (unit.record_type(), unit.record.align, unit.record.size());
        let valid = format!("noundef align {align} dereferenceable({size})");
        let is_rust = unit.language == Language::Rust;
        match self {
            Self::Number if align < 4 => format!("{} noundef signext", unit.record.number()),
            Self::Number => format!("{} noundef", unit.record.number()),
            Self::Pointer => "ptr noundef".to_owned(),
            Self::Lent => "ptr noundef captures(none)".to_owned(),
            Self::Inspected => "ptr noundef readonly captures(none)".to_owned(),
            Self::Restrict => "ptr noalias noundef".to_owned(),
            Self::Reference => format!("ptr nonnull {valid}"),
            Self::Shared => format!("ptr noalias readonly captures(address, read_provenance) {valid}"),
            Self::Unique => format!("ptr noalias {valid}"),
            Self::Boxed => format!("ptr noalias noundef nonnull align {align}"),
            Self::ByValue => format!("ptr noundef byval({ty}) align {align}"),
            Self::Moved if is_rust => format!("ptr dead_on_return noalias captures(address) {valid}"),
            Self::Moved => "ptr dead_on_return noundef".to_owned(),
            Self::Immutable => format!("ptr noalias readonly captures(none) {valid}"),
            Self::Out => format!("ptr noundef writeonly captures(none) initializes((0, {size}))"),
            Self::Result if is_rust => {
                let captured = if unit.is_inferred { "none" } else { "address" };
                format!("ptr dead_on_unwind noalias writable sret({ty}) captures({captured}) {valid}")
            }
            Self::Result => {
                let captures = if unit.is_inferred { "captures(none)" } else { "" };
                format!("ptr dead_on_unwind noalias writable sret({ty}) align {align} {captures}")
            }
        }
    }
}
