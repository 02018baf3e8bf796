//! The choices that the target has made in a proof by cut points, by what they are about. Where the source makes the same
//! ones, all that it computes from them is one term on both sides.

use crate::term::Term;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A term, and the width of the choice.
type Subject = (Term, u32);

#[derive(Default)]
pub struct Precedents {
    /// Each with the segment that made it.
    choices: FxHashMap<Subject, VecDeque<(u32, Term)>>,
    segment: u32,
}

impl Precedents {
    pub fn start_segment(&mut self) {
        self.segment += 1;
    }

    pub fn note(&mut self, subject: Subject, choice: Term) {
        let made = self.choices.entry(subject).or_default();
        made.retain(|&(segment, _)| segment == self.segment);
        made.push_back((self.segment, choice));
    }

    /// The next in order. The last one stays, since the target may compute once what the source repeats.
    pub fn follow(&mut self, subject: Subject) -> Option<Term> {
        let made = self.choices.get_mut(&subject)?;
        let &(_, choice) = made.front()?;
        if made.len() > 1 {
            made.pop_front();
        }
        Some(choice)
    }
}
