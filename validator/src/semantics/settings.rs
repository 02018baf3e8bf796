//! What a run is given: its bounds and its inputs.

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
    /// Whether an argument may be undef.
    pub undef_inputs: bool,
    /// Whether memory and all that callees give may be too. Outside a segment, arguments are then undef only in part.
    pub undef_everywhere: bool,
    /// In a segment, whether what is loaded from a stack slot may be undef, since it need not be initialized.
    pub undef_in_slots: bool,
    pub poison_inputs: bool,
    /// Whether globals still hold their initializers.
    pub from_start: bool,
    /// How many calls to the pair's earlier functions may come first.
    pub earlier_calls: u32,
    pub trace: bool,
}
