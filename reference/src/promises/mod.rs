//! Attributes and metadata. Each running call has a [`Frame`], and each pointer that it was given under a promise a
//! [`Loan`]. All that happens is checked against all of them, whoever does it.

mod abi;
mod aliasing;
mod capture;
mod contract;
mod frame;
mod monitor;
mod values;

pub use abi::Abi;
pub use contract::{Claims, Contract};
pub use monitor::Touch;

use gepard_ir::{Captured, Inst, MemoryEffects};
use std::collections::{BTreeMap, BTreeSet};

pub struct Frame<'a> {
    pub claims: Claims<'a>,
    /// Its allocas and `byval` copies.
    pub stack: Vec<usize>,
    /// The object that is its code.
    callee: usize,
    pub(crate) effects: MemoryEffects,
    is_tail: bool,
    has_body: bool,
    /// The objects from this one on were made during the call.
    first_object: usize,
    /// A bit for the loan of each of its arguments.
    loans: u128,
    /// The addresses that it wrote and could not otherwise read.
    written: BTreeSet<u64>,
    /// The objects that it was told are dereferenceable. LLVM takes that to last.
    pinned: Vec<usize>,
    /// The instruction that runs, if its metadata speaks of aliasing, and the earlier accesses of such.
    annotated: Option<&'a Inst>,
    history: Vec<aliasing::Record<'a>>,
}

/// A pointer argument. Pointers that are based on it carry its bit, through memory and calls.
pub struct Loan<'a> {
    pub claims: Claims<'a>,
    object: Option<usize>,
    address: u64,
    /// That of its frame.
    first_object: usize,
    is_active: bool,
    may_capture: Captured,
    uses: BTreeMap<u64, Uses>,
}

/// What happened to one byte during a loan.
#[derive(Clone, Copy, Default)]
struct Uses {
    by_holder: bool,
    by_others: bool,
    is_modified: bool,
    /// Through the loan, and so is `is_initialized`, which the store of `writable` does not set.
    is_written: bool,
    is_initialized: bool,
}

/// The indices of the loans in a set.
fn members(loans: u128) -> impl Iterator<Item = usize> {
    (0..(u128::BITS - loans.leading_zeros()) as usize).filter(move |index| loans >> index & 1 == 1)
}
