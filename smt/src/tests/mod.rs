//! Random terms, and their values, for testing each method against evaluation.

mod budgets;
mod clauses;
mod diagrams;

use crate::term::{Graph, Kind, Signedness, Symbol, Tape, Term};
use gepard_apint::ApInt;
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

const DIVISIONS: [[Kind; 2]; 2] = [[Kind::UDiv, Kind::URem], [Kind::SDiv, Kind::SRem]];

fn variable(g: &Graph, index: u32, width: u32) -> Term {
    g.apply(Symbol::plain(index), width, &[])
}

/// The value of each root, with the variables taking the values by their index.
fn evaluate(tape: &Tape, roots: &[Term], values: &[ApInt]) -> Vec<ApInt> {
    let all = tape.evaluate(|_, symbol, _, _| values[symbol.number as usize].clone());
    roots.iter().map(|&root| all[tape.position(root)].clone()).collect()
}

struct Dice(ChaCha8Rng);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u64() as usize % limit
    }

    /// Mostly small, or next to a power of two.
    fn number(&mut self, width: u32) -> ApInt {
        let base = match self.below(4) {
            0 => ApInt::one_bit(width, self.below(width as usize) as u32),
            1 => ApInt::new(width, self.below(usize::MAX) as u128),
            _ => ApInt::new(width, self.below(13) as u128),
        };
        let near = base.sub(&ApInt::new(width, u128::from(self.below(4) == 0)));
        if self.below(3) == 0 { near.neg() } else { near }
    }

    /// Terms of one width over two variables, each made of earlier ones.
    fn terms(&mut self, g: &Graph, width: u32, count: usize) -> Vec<Term> {
        use Kind::*;
        let mut terms = vec![variable(g, 0, width), variable(g, 1, width)];
        for _ in 0..count {
            let [a, b, c] = [(); 3].map(|()| terms[self.below(terms.len())]);
            let b = if self.below(3) == 0 { g.constant(self.number(width)) } else { b };
            let (low, signedness) = (self.below(width as usize) as u32, Signedness::BOTH[self.below(2)]);
            let kinds = [And, Xor, Add, Mul, UDiv, URem, SDiv, SRem, Shl, LShr, AShr];
            terms.push(match self.below(16) {
                11 => g.not(a),
                12 => g.extend(signedness, g.extract(a, low, width - low), width),
                13 => g.ite(if signedness.is_signed() { g.slt(a, b) } else { g.ult(a, b) }, c, b),
                14 => g.ite(g.eq(a, b), c, g.neg(a)),
                15 => g.zext(g.mul_overflows(signedness, a, b), width),
                kind => g.build(&kinds[kind], width, &[a, b]),
            });
        }
        terms
    }
}
