//! Operations on words as circuits.

use super::gates::Gates;
use crate::term::{Graph, Kind, Node};
use batsat::Lit;
use gepard_apint::ApInt;

/// The least significant bit first.
pub type Word = Vec<Lit>;

fn complement(word: &[Lit]) -> Word {
    word.iter().map(|&bit| !bit).collect()
}

fn extended(word: &[Lit], fill: Lit, width: usize) -> Word {
    word.iter().copied().chain(std::iter::repeat(fill)).take(width).collect()
}

fn sign(word: &[Lit]) -> Lit {
    word[word.len() - 1]
}

impl Gates {
    fn number(&self, value: &ApInt) -> Word {
        (0..value.width()).map(|index| self.constant(value.bit(index))).collect()
    }

    fn add(&mut self, a: &[Lit], b: &[Lit], mut carry: Lit) -> Word {
        let bit = |at: usize| {
            let half = self.xor(a[at], b[at]);
            let sum = self.xor(half, carry);
            if at + 1 < a.len() {
                carry = self.majority([a[at], b[at], carry]);
            }
            sum
        };
        (0..a.len()).map(bit).collect()
    }

    /// The word, or its negation where the condition holds.
    fn negated_if(&mut self, condition: Lit, word: &[Lit]) -> Word {
        let flipped: Word = word.iter().map(|&bit| self.xor(condition, bit)).collect();
        self.add(&flipped, &vec![!self.one; word.len()], condition)
    }

    fn less(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        a.iter().zip(b).fold(!self.one, |less, (&a, &b)| self.majority([!a, b, less]))
    }

    fn equal(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let same: Word = a.iter().zip(b).map(|(&a, &b)| !self.xor(a, b)).collect();
        self.all(same)
    }

    fn either(&mut self, condition: Lit, then: &[Lit], otherwise: &[Lit]) -> Word {
        then.iter().zip(otherwise).map(|(&then, &otherwise)| self.select(condition, then, otherwise)).collect()
    }

    fn raised(&self, word: &[Lit], by: usize) -> Word {
        std::iter::repeat_n(!self.one, by).chain(word.iter().copied()).take(word.len()).collect()
    }

    /// Adds a multiple of a word. A run of ones in the factor takes one subtraction and one addition.
    pub fn add_multiple(&mut self, mut sum: Word, factor: &ApInt, word: &[Lit]) -> Word {
        let mut rest = factor.clone();
        while !rest.is_zero() {
            let at = rest.trailing_zeros();
            let (part, power) = (self.raised(word, at as usize), ApInt::one_bit(rest.width(), at));
            (sum, rest) = match at + 1 < rest.width() && rest.bit(at + 1) {
                true => (self.add(&sum, &complement(&part), self.one), rest.add(&power)),
                false => (self.add(&sum, &part, !self.one), rest.sub(&power)),
            };
        }
        sum
    }

    fn multiply(&mut self, a: &[Lit], b: &[Lit]) -> Word {
        (0..a.len()).fold(vec![!self.one; a.len()], |sum, at| {
            let part: Word = self.raised(b, at).into_iter().map(|bit| self.and(a[at], bit)).collect();
            self.add(&sum, &part, !self.one)
        })
    }

    /// The quotient and the remainder. For a zero divisor they are all ones and the dividend.
    fn divide(&mut self, a: &[Lit], b: &[Lit]) -> [Word; 2] {
        let (mut quotient, mut rest) = (Word::new(), Word::new());
        for &bit in a.iter().rev() {
            rest.insert(0, bit);
            let (low, high) = b.split_at(rest.len());
            let is_less = self.less(&rest, low);
            let fits = self.all(complement(high).into_iter().chain([!is_less]));
            let difference = self.add(&rest, &complement(low), self.one);
            rest = self.either(fits, &difference, &rest);
            quotient.insert(0, fits);
        }
        [quotient, rest]
    }

    fn shift_right(&mut self, word: &[Lit], amount: &[Lit], fill: Lit) -> Word {
        let (low, high) = amount.split_at(word.len().next_power_of_two().ilog2() as usize);
        let shifted = low.iter().enumerate().fold(word.to_vec(), |word, (at, &bit)| {
            let moved = extended(&word[1 << at..], fill, word.len());
            self.either(bit, &moved, &word)
        });
        let is_short = self.all(complement(high));
        self.either(is_short, &shifted, &vec![fill; word.len()])
    }

    /// The circuit of a node whose operands have these bits. Floating-point operations and functions have none.
    pub fn operation(&mut self, g: &Graph, node: &Node, args: &[&[Lit]]) -> Option<Word> {
        let (width, zero) = (node.width as usize, !self.one);
        let bitwise = |gates: &mut Self, gate: fn(&mut Self, Lit, Lit) -> Lit| {
            (0..width).map(|at| args[1..].iter().fold(args[0][at], |all, arg| gate(gates, all, arg[at]))).collect()
        };
        Some(match node.kind {
            Kind::Apply(_) | Kind::Float(..) => return None,
            Kind::Const(ref value) => self.number(value),
            Kind::Not => complement(args[0]),
            Kind::And => bitwise(self, Self::and),
            Kind::Xor => bitwise(self, Self::xor),
            Kind::Add => args[1..].iter().fold(args[0].to_vec(), |sum, arg| self.add(&sum, arg, zero)),
            Kind::Mul => match g.value(node.args[0]) {
                Some(factor) => self.add_multiple(vec![zero; width], &factor, args[1]),
                None => args[1..].iter().fold(args[0].to_vec(), |product, arg| self.multiply(&product, arg)),
            },
            Kind::UDiv | Kind::URem => self.divide(args[0], args[1])[usize::from(node.kind == Kind::URem)].clone(),
            Kind::SDiv | Kind::SRem => {
                let [a, b] = [0, 1].map(|side| self.negated_if(sign(args[side]), args[side]));
                let ([quotient, remainder], differ) = (self.divide(&a, &b), self.xor(sign(args[0]), sign(args[1])));
                match node.kind {
                    Kind::SDiv => self.negated_if(differ, &quotient),
                    _ => self.negated_if(sign(args[0]), &remainder),
                }
            }
            Kind::Shl => {
                let mirrored: Word = args[0].iter().rev().copied().collect();
                self.shift_right(&mirrored, args[1], zero).into_iter().rev().collect()
            }
            Kind::LShr => self.shift_right(args[0], args[1], zero),
            Kind::AShr => self.shift_right(args[0], args[1], sign(args[0])),
            Kind::Concat => args.iter().rev().flat_map(|part| part.iter().copied()).collect(),
            Kind::Extract(low) => args[0][low as usize..][..width].to_vec(),
            Kind::SExt => extended(args[0], sign(args[0]), width),
            Kind::Eq => vec![self.equal(args[0], args[1])],
            Kind::Ult => vec![self.less(args[0], args[1])],
            Kind::Slt => {
                let biased = |word: &[Lit]| [&word[..word.len() - 1], &[!sign(word)]].concat();
                vec![self.less(&biased(args[0]), &biased(args[1]))]
            }
            Kind::Ite => self.either(args[0][0], args[1], args[2]),
            Kind::MulOverflows { signed } => {
                let narrow = args[0].len();
                let wide = |word: &[Lit]| extended(word, if signed { sign(word) } else { zero }, 2 * narrow);
                let product = self.multiply(&wide(args[0]), &wide(args[1]));
                vec![!self.equal(&product, &wide(&product[..narrow]))]
            }
            Kind::NanOr(kind) => {
                let infinity = self.number(&kind.infinity().zext(node.width - 1));
                let is_nan = self.less(&infinity, &args[0][..width - 1]);
                self.either(is_nan, args[1], args[0])
            }
        })
    }
}
