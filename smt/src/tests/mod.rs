//! Each method against evaluation, and against Z3.

mod budgets;
mod clauses;
mod diagrams;
mod schedule;

use crate::fuzzing::formulas::{DIVISIONS, Dice, conditions_at, evaluate, variable};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// More than any formula takes.
fn bytes(seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; 1 << 14];
    ChaCha8Rng::seed_from_u64(seed).fill_bytes(&mut bytes);
    bytes
}
