//! What a run is given: its bounds, its inputs, and the rules that are relaxed in it.

use crate::term::Term;
use crate::world::Work;

#[derive(Clone)]
pub struct Settings {
    /// How many iterations that may leave a loop, and how many nested calls of one function, are followed.
    pub unroll: u32,
    /// The most instructions to execute.
    pub fuel: u64,
    pub max_terms: usize,
    /// What running both sides and judging the runs may cost.
    pub max_work: Work,
    pub undef_inputs: bool,
    pub poison_inputs: bool,
    /// Whether globals still hold their initializers.
    pub from_start: bool,
    /// How many calls to the pair's earlier functions may come first.
    pub earlier_calls: u32,
    pub trace: bool,
    pub relaxation: Relaxation,
}

bitflags::bitflags! {
    /// The rules that LLVM breaks on purpose.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Relaxed: u16 {
        /// A pointer of the target has every provenance where the source has the result of an `inttoptr`.
        const ROUND_TRIP = 1;
        /// Likewise where the source found a pointer equal to a global or to null.
        const EQUAL_CONSTANT = 1 << 1;
        /// Likewise where the source found any two pointers equal.
        const EQUAL_POINTERS = 1 << 2;
        /// A number that the target loads to store it again keeps its good bytes and their provenance.
        const INTEGER_COPY = 1 << 3;
        /// A number that the target takes apart or puts together is poison only if all of its parts are.
        const PARTIAL_POISON = 1 << 4;
        /// The source's stores of undef write poison.
        const STORE_UNDEF = 1 << 5;
        /// The source's loads of uninitialized memory give poison.
        const UNINITIALIZED_LOAD = 1 << 6;
        /// Nothing in the target is poison. This checks that the two rules above excuse poison and nothing else.
        const NO_POISON = 1 << 7;
    }
}

#[derive(Clone, Default)]
pub struct Relaxation {
    pub rules: Relaxed,
    pub loose_addresses: Vec<LooseAddress>,
}

/// Where the condition holds, the target's pointers to this address have every provenance.
#[derive(Clone, Copy, PartialEq)]
pub struct LooseAddress {
    pub condition: Term,
    pub address: Term,
    /// The address of the pointer that it compared equal to, and that one's block if it is one of the caller's.
    pub partner: Option<Term>,
    pub block: Option<Term>,
}
