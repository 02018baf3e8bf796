//! The sets of parameters that pointers are based on. An [origin] holds the number of its set, so there can be any
//! number of them.

use crate::value::origin;
use rustc_hash::FxHashMap;

/// Each set is sorted. The empty one has the number 0, and is not listed.
#[derive(Default)]
pub struct MarkSets {
    sets: Vec<Vec<u32>>,
    numbers: FxHashMap<Vec<u32>, u64>,
}

impl MarkSets {
    fn number(&mut self, set: Vec<u32>) -> u64 {
        if set.is_empty() {
            return origin::NONE;
        }
        *self.numbers.entry(set).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            self.sets.len() as u64
        })
    }

    fn members(&self, marks: u64) -> &[u32] {
        (marks & origin::MARKS).checked_sub(1).map_or(&[], |index| &self.sets[index as usize])
    }

    /// The mark of the run's parameter with this number.
    pub fn single(&mut self, parameter: u32) -> u64 {
        self.number(vec![parameter])
    }

    pub fn union(&mut self, a: u64, b: u64) -> u64 {
        let mut both = [self.members(a), self.members(b)].concat();
        both.sort_unstable();
        both.dedup();
        self.number(both) | (a | b) & !origin::MARKS
    }

    /// `marks` may be [`origin::MARKS`], for any parameter.
    pub fn intersect(&self, own: u64, marks: u64) -> bool {
        let is_listed = |member: &u32| marks == origin::MARKS || self.members(marks).binary_search(member).is_ok();
        own & marks & !origin::MARKS != 0 || self.members(own).iter().any(is_listed)
    }
}
