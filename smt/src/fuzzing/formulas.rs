//! Random terms and conditions, and their values.

use crate::term::{Graph, Kind, Role, Signedness, Symbol, Tape, Term};
use gepard_apint::ApInt;

pub const DIVISIONS: [[Kind; 2]; 2] = [[Kind::UDiv, Kind::URem], [Kind::SDiv, Kind::SRem]];

pub fn variable(g: &Graph, index: u32, width: u32) -> Term {
    g.apply(Symbol::plain(index), width, &[])
}

/// The value of each root, with the variables taking the values by their index.
pub fn evaluate(tape: &Tape, roots: &[Term], values: &[ApInt]) -> Vec<ApInt> {
    let all = tape.evaluate(|_, symbol, _, _| values[symbol.number as usize].clone());
    roots.iter().map(|&root| all[tape.position(root)].clone()).collect()
}

/// Choices from a fuzzer's bytes. Once they run out, each choice is the first.
pub struct Dice(std::vec::IntoIter<u8>);

impl Dice {
    pub fn new(bytes: &[u8]) -> Self {
        Self(Vec::from(bytes).into_iter())
    }

    pub fn below(&mut self, limit: usize) -> usize {
        let length = (limit.ilog2() / 8 + 1).min(8) as usize;
        self.0.by_ref().take(length).fold(0, |all, byte| all << 8 | usize::from(byte)) % limit
    }

    /// Mostly small, or next to a power of two.
    pub fn number(&mut self, width: u32) -> ApInt {
        let base = match self.below(4) {
            0 => ApInt::one_bit(width, self.below(width as usize) as u32),
            1 => ApInt::new(width, self.below(usize::MAX) as u128),
            _ => ApInt::new(width, self.below(13) as u128),
        };
        let near = base.sub(&ApInt::new(width, u128::from(self.below(4) == 0)));
        if self.below(3) == 0 { near.neg() } else { near }
    }

    /// Terms of one width over two variables, each made of earlier ones.
    pub fn terms(&mut self, g: &Graph, width: u32, count: usize) -> Vec<Term> {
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

/// Conditions that all hold at the point, on terms that are mostly sums, slices and extensions at several widths.
pub fn conditions_at(g: &Graph, dice: &mut Dice, point: &[ApInt]) -> Vec<Term> {
    let width = point[0].width();
    let offset = |index: u32| g.apply(Symbol { role: Role::Offset, ..Symbol::plain(index) }, width, &[]);
    let mut terms = if dice.below(3) == 0 { dice.terms(g, width, 2) } else { vec![offset(0), offset(1)] };
    let mut conditions = Vec::new();
    for _ in 0..4 + dice.below(10) {
        let [a, b] = [(); 2].map(|()| terms[dice.below(terms.len())]);
        let (signedness, number) = (Signedness::BOTH[dice.below(2)], g.constant(dice.number(g.width(a))));
        let (b, own) =
            (if dice.below(3) == 0 { number } else { g.extend(signedness, b, g.width(a)) }, g.width(a) as usize);
        let (low, narrow) = (dice.below(own) as u32, 1 + dice.below(own) as u32);
        let term = match dice.below(15) {
            0..=2 => g.add(a, b),
            3 => g.sub(a, b),
            4 => g.mul(number, a),
            5 => g.and(a, b),
            6 => g.or(a, b),
            7 => g.xor(a, b),
            8 => g.extract(a, 0, narrow),
            9 => g.extract(a, low, narrow.min(g.width(a) - low)),
            10 | 11 => g.extend(signedness, a, (g.width(a) + narrow).min(width.max(64) + 6)),
            12 => g.ite(conditions.last().copied().unwrap_or(g.sign(a)), a, b),
            13 => {
                // Twice the first selection folds into the second, which the sum then holds twice.
                let [once, twice] = [1, 2].map(|by| g.ite(g.sign(b), g.int(g.width(a), by), g.int(g.width(a), 2 * by)));
                let shorter = g.add(a, twice);
                terms.push(shorter);
                g.add(g.add(shorter, once), once)
            }
            _ => g.divide(DIVISIONS[0][signedness as usize].clone(), a, number),
        };
        terms.push(term);
        let value = g.constant(evaluate(&Tape::new(g, &[term]), &[term], point).remove(0));
        let near = g.add(value, g.int(g.width(term), dice.below(4) as u64));
        let other =
            [near, g.constant(dice.number(g.width(term))), g.extend(signedness, b, g.width(term))][dice.below(3)];
        conditions.push([g.ult(term, other), g.slt(term, other), g.eq(term, other), g.sign(term)][dice.below(4)]);
    }
    let values = evaluate(&Tape::new(g, &conditions), &conditions, point);
    let mut held: Vec<Term> = conditions.iter().zip(values).map(|(&it, value)| g.eq(it, g.constant(value))).collect();
    // Some only hold as a part of a disjunction, and so need a search.
    for at in 1..held.len() {
        held[at] = if dice.below(4) == 0 { g.or(held[at], g.not(conditions[dice.below(at)])) } else { held[at] };
    }
    held.retain(|_| dice.below(4) > 0);
    held
}
