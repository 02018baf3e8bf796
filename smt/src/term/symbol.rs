//! Variables and uninterpreted functions. What they mean is the caller's affair. Roles and marks only steer the search,
//! so no answer is wrong if they are.

/// What a symbol stands for in reasoning about memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Plain,
    /// A place within an object.
    Offset,
    /// Of an object: the address at which it starts.
    Base,
    /// Where one particular object was put.
    Placement,
    /// Of an object: its size.
    Size,
}

bitflags::bitflags! {
    /// What a symbol passes on to every term above it. The bits without a name are the caller's.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Marks: u8 {
        /// The symbol is part of an arbitrary place at which two memories are compared.
        const PROBE = 1;
        const _ = !0;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    pub number: u32,
    pub role: Role,
    pub marks: Marks,
}

impl Symbol {
    pub fn plain(number: u32) -> Self {
        Self { number, role: Role::Plain, marks: Marks::empty() }
    }
}
