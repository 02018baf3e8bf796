//! Rules that LLVM 23 changed.

use super::Pair;
use gepard_ir::Version;

#[derive(Clone, Copy)]
pub enum Revision {
    /// `dereferenceable` holds where it is claimed, and a later call may free the object.
    DereferenceableAtPoint,
    /// Any volatile access may trap, and not only a store.
    VolatileMayTrap,
    /// A volatile access captures the address and does not synchronize.
    VolatileOnlyShowsAddress,
    /// A number that does not fill its bytes is stored with zeros, and a load of one truncates as `nuw` does.
    ZeroPadding,
    /// `nsz` frees the signs of operands, and not that of the result.
    NszOnOperands,
    /// An allocation function says whether it sets `errno`.
    AllocationSetsErrno,
}

impl Pair<'_> {
    pub fn has(&self, revision: Revision) -> bool {
        use Revision::*;
        let first = match revision {
            DereferenceableAtPoint
            | VolatileMayTrap
            | VolatileOnlyShowsAddress
            | ZeroPadding
            | NszOnOperands
            | AllocationSetsErrno => Version(23),
        };
        self.version >= first
    }
}
