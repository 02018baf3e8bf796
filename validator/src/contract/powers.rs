//! What a function may do. Attributes only take powers away.

use gepard_ir::{Captured, ModRef};

bitflags::bitflags! {
    /// Of a function as a whole, or over one pointer that it has.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Powers: u32 {
        /// As a whole, these three are about memory that no argument points to.
        const READ = 1;
        const WRITE = 1 << 1;
        const FREE = 1 << 2;

        const SEE_NULL = 1 << 3;
        const SEE_ADDRESS = 1 << 4;
        const KEEP_TO_READ = 1 << 5;
        const KEEP_TO_WRITE = 1 << 6;
        const RETURN_NULLNESS = 1 << 7;
        const RETURN_ADDRESS = 1 << 8;
        const RETURN_TO_READ = 1 << 9;
        const RETURN_TO_WRITE = 1 << 10;

        const READ_INACCESSIBLE = 1 << 11;
        const WRITE_INACCESSIBLE = 1 << 12;
        const READ_ERRNO = 1 << 13;
        const WRITE_ERRNO = 1 << 14;
        const SYNCHRONIZE = 1 << 15;
        /// Depend on which other threads make the call.
        const CONVERGE = 1 << 16;
        const CALL_BACK = 1 << 17;
        const RECURSE = 1 << 18;
        /// Run for ever in its own code without making progress.
        const STALL = 1 << 19;
        /// The two states of the target machine.
        const READ_TARGET0 = 1 << 20;
        const WRITE_TARGET0 = 1 << 21;
        const READ_TARGET1 = 1 << 22;
        const WRITE_TARGET1 = 1 << 23;
    }
}

impl Powers {
    pub const ACCESS: Self = Self::READ.union(Self::WRITE);
    pub const OBJECTS: Self = Self::ACCESS.union(Self::FREE);
    pub const SEE: Self = Self::SEE_NULL.union(Self::SEE_ADDRESS);
    pub const CAPTURE: Self = Self::from_bits_retain(0b1111 * Self::SEE_NULL.bits());
    pub const RETURN: Self = Self::from_bits_retain(0b1111 * Self::RETURN_NULLNESS.bits());
    pub const OVER_POINTER: Self = Self::OBJECTS.union(Self::CAPTURE).union(Self::RETURN);
    pub const AS_A_WHOLE: Self = Self::all().difference(Self::CAPTURE).difference(Self::RETURN);
    pub const READ_TARGET: Self = Self::READ_TARGET0.union(Self::READ_TARGET1);
    pub const READS: Self = Self::READ.union(Self::READ_INACCESSIBLE).union(Self::READ_ERRNO).union(Self::READ_TARGET);
    pub const WRITES: Self = Self::from_bits_retain(Self::READS.bits() << 1);
    /// Those that leave no trace in memory.
    pub const CONTROL: Self = Self::AS_A_WHOLE.difference(Self::READS).difference(Self::WRITES).difference(Self::FREE);

    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }

    /// `read` is one of [`Self::READS`].
    pub fn of_access(access: ModRef, read: Self) -> Self {
        let write = Self::from_bits_retain(read.bits() << 1);
        read.when(access.contains(ModRef::READ)) | write.when(access.contains(ModRef::WRITE))
    }

    /// `first` is the lowest of [`Self::CAPTURE`] or of [`Self::RETURN`], which are in the order of the components.
    pub fn of_captures(captured: Captured, first: Self) -> Self {
        Self::from_bits_retain(u32::from(captured.bits()) * first.bits())
    }
}

/// Some powers of a function as a whole, and some over any of its pointers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stake {
    pub whole: Powers,
    pub pointers: Powers,
}

impl std::ops::BitOr for Stake {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { whole: self.whole | other.whole, pointers: self.pointers | other.pointers }
    }
}
