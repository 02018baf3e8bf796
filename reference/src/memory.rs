//! Objects and their bytes. No address is ever used twice.

use crate::value::{Kind, Origin, Scalar};
use gepard_ir::GlobalId;

/// The most bytes in an object.
pub const MAX_SIZE: u64 = 1024;

/// Each object has a stretch of addresses of this length to itself.
pub const SLOT: u64 = 1 << 20;

/// What kind of store wrote a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Number,
    /// Of an integer of this width, which is no whole number of bytes.
    Narrow(u32),
    /// The byte at this index of a pointer.
    Pointer(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Byte {
    pub value: Scalar,
    pub part: Part,
}

impl Byte {
    pub fn number(value: Scalar) -> Self {
        Self { value, part: Part::Number }
    }

    pub fn undef() -> Self {
        Self::number(Scalar::undef(Kind::BYTE))
    }

    pub fn poison() -> Self {
        Self::number(Scalar::poison(Kind::BYTE))
    }

    /// The bytes of a scalar, lowest first.
    pub fn split(scalar: Scalar) -> impl Iterator<Item = Self> {
        (0..scalar.kind.size()).map(move |index| {
            let [bits, undef] = [scalar.bits, scalar.undef].map(|bits| bits >> (8 * index) & 0xff);
            let part = match scalar.kind {
                Kind::Pointer => Part::Pointer(index as u8),
                Kind::Int(width) if width % 8 == 0 => Part::Number,
                Kind::Int(width) => Part::Narrow(width),
                Kind::Raw(part) => part,
            };
            Self { value: Scalar { kind: Kind::BYTE, bits, undef, ..scalar }, part }
        })
    }

    /// The scalar that they spell, with an origin if all agree on one.
    pub fn join(kind: Kind, bytes: &[Self]) -> Scalar {
        let gather = |of: fn(Scalar) -> u64| bytes.iter().rev().fold(0, |all, byte| all << 8 | of(byte.value));
        let origin = bytes[0].value.origin;
        let origin = if bytes.iter().all(|byte| byte.value.origin == origin) { origin } else { Origin::default() };
        Scalar { origin, ..Scalar::new(kind, gather(|byte| byte.bits)) }
            .blurred(gather(|byte| byte.undef))
            .poisoned_if(bytes.iter().any(|byte| byte.value.poison))
    }
}

/// How a byte has been stored to, in the order of what that forbids to other threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stored {
    Never,
    Atomically,
    Plainly,
}

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub byte: Byte,
    pub stored: Stored,
    pub has_changed: bool,
    /// An `!invariant.load` has read it.
    pub is_invariant: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    Static,
    Constant,
    /// Read-only, which the module has not been told.
    Protected,
    Errno,
    Alloca,
    /// The copy that `byval` makes.
    Copy,
    /// With its allocator's family.
    Heap(String),
    /// Without a global, it is a function that the context made up.
    Code(Option<GlobalId>),
}

#[derive(Clone, Debug)]
pub struct Object {
    pub storage: Storage,
    pub base: u64,
    pub cells: Vec<Cell>,
    /// The program chooses its address, of which only this alignment is known. Otherwise the context does.
    pub floats_at: Option<u64>,
    /// It may have the address of another object.
    pub may_merge: bool,
    pub is_alive: bool,
    /// A pointer to it has been stored.
    pub has_escaped: bool,
}

impl Object {
    pub fn new(storage: Storage, base: u64, bytes: impl IntoIterator<Item = Byte>) -> Self {
        let cell = |byte| Cell { byte, stored: Stored::Never, has_changed: false, is_invariant: false };
        let cells = bytes.into_iter().map(cell).collect();
        Self { storage, base, cells, floats_at: None, may_merge: false, is_alive: true, has_escaped: false }
    }

    pub fn size(&self) -> u64 {
        self.cells.len() as u64
    }

    /// With a length of zero, the end counts.
    pub fn contains(&self, address: u64, length: u64) -> bool {
        address
            .checked_sub(self.base)
            .and_then(|offset| offset.checked_add(length))
            .is_some_and(|end| end <= self.size())
    }

    pub fn cell(&mut self, address: u64) -> &mut Cell {
        &mut self.cells[(address - self.base) as usize]
    }

    pub fn is_on_stack(&self) -> bool {
        matches!(self.storage, Storage::Alloca | Storage::Copy)
    }

    pub fn is_writable(&self) -> bool {
        !matches!(self.storage, Storage::Constant | Storage::Protected | Storage::Code(_))
    }
}
