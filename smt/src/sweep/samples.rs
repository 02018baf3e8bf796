//! The values of a formula's terms on a few assignments.

use crate::budget::Budget;
use crate::cost::weight;
use crate::term::{Graph, Tape, Term};
use gepard_apint::ApInt;
use smallvec::SmallVec;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// The first samples have only small numbers, on which nothing wraps. Terms that are equal if nothing does agree there.
const MILD: usize = 6;
const SAMPLES: usize = 24;
/// So many terms are evaluated in a unit of the budget.
const TERMS_PER_UNIT: u64 = 4;

pub struct Samples {
    tape: Tape,
    rows: Vec<Vec<ApInt>>,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Any number, with an eye to edges and to the formula's own constants.
fn wild(dice: u64, width: u32, constants: &[ApInt]) -> ApInt {
    let (kind, rest) = (dice % 8, dice / 8);
    let near = |value: &ApInt| value.add(&ApInt::from_i128(width, i128::from(rest % 3) - 1));
    let alike = || constants.iter().filter(|constant| constant.width() == width);
    match kind {
        _ if width == 1 => ApInt::new(1, (rest % 2).into()),
        0 => near(&ApInt::zero(width)),
        1 => near(&ApInt::signed_min(width)),
        2 => alike().nth(rest as usize / 3 % alike().count().max(1)).map_or(ApInt::zero(width), near),
        _ => ApInt::new(128, u128::from(hash(dice)) << 64 | u128::from(hash(rest))).sext(width),
    }
}

impl Samples {
    pub fn new(g: &Graph, formula: Term, budget: &mut Budget) -> Self {
        let tape = Tape::new(g, &[formula]);
        budget.spend(SAMPLES as u64 * weight(g, tape.terms()) / TERMS_PER_UNIT);
        let constants: Vec<ApInt> = tape.terms().iter().filter_map(|&term| g.value(term)).take(64).collect();
        let row = |index: usize| {
            tape.evaluate(|_, symbol, width, args| match hash((index, symbol.number, args)) {
                dice if index < MILD && width > 1 => ApInt::new(64, (dice % 29).into()).zext(width),
                dice => wild(dice, width, &constants),
            })
        };
        Self { rows: (0..SAMPLES).map(row).collect(), tape }
    }

    pub fn terms(&self) -> &[Term] {
        self.tape.terms()
    }

    fn values(&self, term: Term) -> impl Iterator<Item = &ApInt> + Clone {
        let position = self.tape.position(term);
        self.rows.iter().map(move |row| &row[position])
    }

    pub fn satisfy(&self, formula: Term) -> bool {
        self.values(formula).any(ApInt::is_one)
    }

    pub fn constant(&self, term: Term) -> Option<ApInt> {
        let mut values = self.values(term);
        values.next().filter(|&first| values.all(|value| value == first)).cloned()
    }

    /// Of its values on all samples, and on the mild ones if those say enough.
    pub fn signatures(&self, term: Term) -> SmallVec<[u64; 2]> {
        let values: SmallVec<[&ApInt; SAMPLES]> = self.values(term).collect();
        let mild = Some(&values[..MILD]).filter(|mild| mild[0].width() > 1 && mild.iter().any(|it| it != &mild[0]));
        [&values[..]].into_iter().chain(mild).map(hash).collect()
    }

    /// Whether they differ on a sample that makes all the facts true.
    pub fn tell_apart(&self, a: Term, b: Term, facts: &[Term]) -> bool {
        let [a, b] = [a, b].map(|term| self.tape.position(term));
        self.rows.iter().any(|row| row[a] != row[b] && facts.iter().all(|&fact| row[self.tape.position(fact)].is_one()))
    }
}
