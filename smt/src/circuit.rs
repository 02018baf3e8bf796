//! Operations on words as circuits, over any logic: the gates of the SAT solver, or decision diagrams.

use crate::term::{Graph, Kind, Node};
use gepard_apint::ApInt;
use std::ops::Not;

pub trait Logic {
    type Bit: Copy + PartialEq + Not<Output = Self::Bit>;

    fn one(&self) -> Self::Bit;
    fn and(&mut self, a: Self::Bit, b: Self::Bit) -> Self::Bit;
    fn all(&mut self, members: impl IntoIterator<Item = Self::Bit>) -> Self::Bit;
    fn xor(&mut self, a: Self::Bit, b: Self::Bit) -> Self::Bit;
    fn select(&mut self, condition: Self::Bit, then: Self::Bit, otherwise: Self::Bit) -> Self::Bit;

    fn majority(&mut self, [a, b, c]: [Self::Bit; 3]) -> Self::Bit {
        let differ = self.xor(a, b);
        self.select(differ, c, b)
    }
}

/// The least significant bit first.
pub type Word<L> = Vec<<L as Logic>::Bit>;

/// The circuit of a node whose operands have these bits. Floating-point operations and functions have none.
pub fn circuit<L: Logic>(logic: &mut L, g: &Graph, node: &Node, args: &[&[L::Bit]]) -> Option<Word<L>> {
    Builder { zero: !logic.one(), logic }.operation(g, node, args)
}

fn complement<B: Copy + Not<Output = B>>(word: &[B]) -> Vec<B> {
    word.iter().map(|&bit| !bit).collect()
}

fn extended<B: Copy>(word: &[B], fill: B, width: usize) -> Vec<B> {
    word.iter().copied().chain(std::iter::repeat(fill)).take(width).collect()
}

fn sign<B: Copy>(word: &[B]) -> B {
    word[word.len() - 1]
}

struct Builder<'b, L: Logic> {
    logic: &'b mut L,
    zero: L::Bit,
}

impl<L: Logic> Builder<'_, L> {
    fn number(&self, value: &ApInt) -> Word<L> {
        (0..value.width()).map(|index| if value.bit(index) { !self.zero } else { self.zero }).collect()
    }

    fn add(&mut self, a: &[L::Bit], b: &[L::Bit], mut carry: L::Bit) -> Word<L> {
        let bit = |at: usize| {
            let half = self.logic.xor(a[at], b[at]);
            let sum = self.logic.xor(half, carry);
            if at + 1 < a.len() {
                carry = self.logic.majority([a[at], b[at], carry]);
            }
            sum
        };
        (0..a.len()).map(bit).collect()
    }

    /// The word, or its negation where the condition holds.
    fn negated_if(&mut self, condition: L::Bit, word: &[L::Bit]) -> Word<L> {
        let flipped: Word<L> = word.iter().map(|&bit| self.logic.xor(condition, bit)).collect();
        self.add(&flipped, &vec![self.zero; word.len()], condition)
    }

    fn less(&mut self, a: &[L::Bit], b: &[L::Bit]) -> L::Bit {
        a.iter().zip(b).fold(self.zero, |less, (&a, &b)| self.logic.majority([!a, b, less]))
    }

    fn equal(&mut self, a: &[L::Bit], b: &[L::Bit]) -> L::Bit {
        let same: Word<L> = a.iter().zip(b).map(|(&a, &b)| !self.logic.xor(a, b)).collect();
        self.logic.all(same)
    }

    fn either(&mut self, condition: L::Bit, then: &[L::Bit], otherwise: &[L::Bit]) -> Word<L> {
        then.iter().zip(otherwise).map(|(&then, &otherwise)| self.logic.select(condition, then, otherwise)).collect()
    }

    fn raised(&self, word: &[L::Bit], by: usize) -> Word<L> {
        std::iter::repeat_n(self.zero, by).chain(word.iter().copied()).take(word.len()).collect()
    }

    /// Adds a multiple of a word. A run of ones in the factor takes one subtraction and one addition.
    fn add_multiple(&mut self, mut sum: Word<L>, factor: &ApInt, word: &[L::Bit]) -> Word<L> {
        let mut rest = factor.clone();
        while !rest.is_zero() {
            let at = rest.trailing_zeros();
            let part = self.raised(word, at as usize);
            let power = ApInt::one_bit(rest.width(), at);
            (sum, rest) = match at + 1 < rest.width() && rest.bit(at + 1) {
                true => (self.add(&sum, &complement(&part), !self.zero), rest.add(&power)),
                false => (self.add(&sum, &part, self.zero), rest.sub(&power)),
            };
        }
        sum
    }

    fn multiply(&mut self, a: &[L::Bit], b: &[L::Bit]) -> Word<L> {
        let zero = self.zero;
        (0..a.len()).filter(|&at| a[at] != zero).fold(vec![zero; a.len()], |sum, at| {
            let part: Word<L> = self.raised(b, at).into_iter().map(|bit| self.logic.and(a[at], bit)).collect();
            self.add(&sum, &part, self.zero)
        })
    }

    /// The quotient and the remainder. For a zero divisor they are all ones and the dividend.
    fn divide(&mut self, a: &[L::Bit], b: &[L::Bit]) -> [Word<L>; 2] {
        let (mut quotient, mut rest) = (Vec::new(), Vec::new());
        for &bit in a.iter().rev() {
            rest.insert(0, bit);
            let (low, high) = b.split_at(rest.len());
            let is_less = self.less(&rest, low);
            let fits = self.logic.all(complement(high).into_iter().chain([!is_less]));
            let difference = self.add(&rest, &complement(low), !self.zero);
            rest = self.either(fits, &difference, &rest);
            quotient.insert(0, fits);
        }
        [quotient, rest]
    }

    fn shift_right(&mut self, word: &[L::Bit], amount: &[L::Bit], fill: L::Bit) -> Word<L> {
        let (low, high) = amount.split_at(word.len().next_power_of_two().ilog2() as usize);
        let shifted = low.iter().enumerate().fold(word.to_vec(), |word, (at, &bit)| {
            let moved = extended(&word[1 << at..], fill, word.len());
            self.either(bit, &moved, &word)
        });
        let is_short = self.logic.all(complement(high));
        self.either(is_short, &shifted, &vec![fill; word.len()])
    }

    fn operation(&mut self, g: &Graph, node: &Node, args: &[&[L::Bit]]) -> Option<Word<L>> {
        let (width, zero) = (node.width as usize, self.zero);
        let bitwise = |logic: &mut L, gate: fn(&mut L, L::Bit, L::Bit) -> L::Bit| {
            (0..width).map(|at| args[1..].iter().fold(args[0][at], |all, arg| gate(logic, all, arg[at]))).collect()
        };
        Some(match node.kind {
            Kind::Apply(_) | Kind::Float(..) => return None,
            Kind::Const(ref value) => self.number(value),
            Kind::Not => complement(args[0]),
            Kind::And => bitwise(self.logic, L::and),
            Kind::Xor => bitwise(self.logic, L::xor),
            Kind::Add => args[1..].iter().fold(args[0].to_vec(), |sum, arg| self.add(&sum, arg, zero)),
            Kind::Mul => match g.value(node.args[0]) {
                Some(factor) => self.add_multiple(vec![zero; width], &factor, args[1]),
                None => args[1..].iter().fold(args[0].to_vec(), |product, arg| self.multiply(&product, arg)),
            },
            Kind::UDiv | Kind::URem => self.divide(args[0], args[1])[usize::from(node.kind == Kind::URem)].clone(),
            Kind::SDiv | Kind::SRem => {
                let [a, b] = [0, 1].map(|side| self.negated_if(sign(args[side]), args[side]));
                let [quotient, remainder] = self.divide(&a, &b);
                let differ = self.logic.xor(sign(args[0]), sign(args[1]));
                match node.kind {
                    Kind::SDiv => self.negated_if(differ, &quotient),
                    _ => self.negated_if(sign(args[0]), &remainder),
                }
            }
            Kind::Shl => {
                let mirrored: Word<L> = args[0].iter().rev().copied().collect();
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
                let biased = |word: &[L::Bit]| [&word[..word.len() - 1], &[!sign(word)]].concat();
                vec![self.less(&biased(args[0]), &biased(args[1]))]
            }
            Kind::Ite => self.either(args[0][0], args[1], args[2]),
            Kind::MulOverflows(signedness) => {
                let narrow = args[0].len();
                let wide = |word: &[L::Bit]| {
                    extended(word, if signedness.is_signed() { sign(word) } else { zero }, 2 * narrow)
                };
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
