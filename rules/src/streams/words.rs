//! Integers as streams of bits, the lowest first. The stream of a value is 0 beyond its width.

use super::circuit::{Circuit, Wire};
use gepard_ir::{BinaryOp, IntPredicate};

/// A width that is left open ends at any step.
#[derive(Clone, Copy)]
pub(super) struct Width {
    pub within: Wire,
    pub at_top: Wire,
}

/// A *fact* is a wire whose value counts only at the end, a few steps after the last width has ended.
pub(super) struct Words {
    pub circuit: Circuit,
    /// What every step must satisfy.
    pub allowed: Wire,
    /// The fact that all guesses were right, and that the widths are related as they must be.
    pub consistent: Wire,
    /// Each is 1 from the step with its number on.
    reached: Vec<Wire>,
    /// How many steps a result may be longer than its operands.
    pub overhang: u32,
}

impl Words {
    pub fn new() -> Self {
        let one = !Circuit::ZERO;
        Self { circuit: Circuit::new(), allowed: one, consistent: one, reached: vec![one], overhang: 2 }
    }

    pub fn always(&mut self, wire: Wire) {
        self.allowed = self.circuit.and(self.allowed, wire);
    }

    pub fn in_the_end(&mut self, fact: Wire) {
        self.consistent = self.circuit.and(self.consistent, fact);
    }

    pub fn reached(&mut self, step: u32) -> Wire {
        while self.reached.len() <= step as usize {
            let later = self.circuit.delay(self.reached[self.reached.len() - 1]);
            self.reached.push(later);
        }
        self.reached[step as usize]
    }

    /// Of `least` bits, or of at least that many.
    pub fn width(&mut self, least: u32, is_exact: bool) -> Width {
        let (may_end, ends) = (self.reached(least - 1), if is_exact { !Circuit::ZERO } else { self.circuit.input() });
        let ends = self.circuit.and(may_end, ends);
        let within = !self.circuit.ever(ends);
        Width { within, at_top: self.circuit.and(within, ends) }
    }

    pub fn cut(&mut self, width: Width, stream: Wire) -> Wire {
        self.circuit.and(width.within, stream)
    }

    /// With its sign repeated for ever.
    pub fn literal(&mut self, number: i128) -> Wire {
        let changes = (0..127).filter(|step| (number ^ number << 1) >> step & 1 == 1);
        changes.fold(Circuit::ZERO, |stream, step| {
            let flip = self.reached(step);
            self.circuit.xor(stream, flip)
        })
    }

    pub fn extended(&mut self, width: Width, value: Wire, is_signed: bool) -> Wire {
        if !is_signed {
            return value;
        }
        let sign = self.is_negative(width, value);
        self.circuit.or(value, sign)
    }

    pub fn is_negative(&mut self, width: Width, value: Wire) -> Wire {
        let sign = self.circuit.and(width.at_top, value);
        self.circuit.ever(sign)
    }

    pub fn differ(&mut self, a: Wire, b: Wire) -> Wire {
        let difference = self.circuit.xor(a, b);
        self.circuit.ever(difference)
    }

    /// A fact, known from the first step on.
    pub fn foreseen(&mut self, fact: Wire) -> Wire {
        let guess = self.circuit.guess();
        let is_wrong = self.circuit.xor(guess, fact);
        self.in_the_end(!is_wrong);
        guess
    }

    pub fn shifted(&mut self, value: Wire, amount: u32) -> Wire {
        self.overhang = self.overhang.max(amount + 2);
        (0..amount).fold(value, |value, _| self.circuit.delay(value))
    }

    /// Not cut to any width.
    pub fn binary(&mut self, op: BinaryOp, a: Wire, b: Wire) -> Option<Wire> {
        let circuit = &mut self.circuit;
        Some(match op {
            BinaryOp::And => circuit.and(a, b),
            BinaryOp::Or => circuit.or(a, b),
            BinaryOp::Xor => circuit.xor(a, b),
            BinaryOp::Add | BinaryOp::Sub => {
                let b = if op == BinaryOp::Sub { !b } else { b };
                let half = circuit.xor(a, b);
                let carry = circuit.latch(Some(op == BinaryOp::Sub), |circuit, carry| circuit.choose(half, carry, a));
                circuit.xor(half, carry)
            }
            _ => return None,
        })
    }

    pub fn times(&mut self, mut value: Wire, factor: i128) -> Option<Wire> {
        let (mut product, op) = (Circuit::ZERO, if factor < 0 { BinaryOp::Sub } else { BinaryOp::Add });
        for position in 0..u128::BITS - factor.unsigned_abs().leading_zeros() {
            value = if position == 0 { value } else { self.circuit.delay(value) };
            if factor.unsigned_abs() >> position & 1 == 1 {
                product = self.binary(op, product, value)?;
            }
        }
        Some(product)
    }

    /// The quotient is guessed, and must give the value back. Also tells whether a bit is lost.
    pub fn shifted_right(&mut self, width: Width, value: Wire, amount: u32, is_signed: bool) -> (Wire, Wire) {
        let (any, is_kept) = (self.circuit.input(), self.reached(amount));
        let result = self.cut(width, any);
        let [long_result, long_value] = [result, value].map(|it| self.extended(width, it, is_signed));
        let restored = self.shifted(long_result, amount);
        let difference = self.circuit.xor(restored, long_value);
        let (is_wrong, lost) = (self.circuit.and(is_kept, difference), self.circuit.and(!is_kept, value));
        self.always(!is_wrong);
        (result, self.circuit.ever(lost))
    }

    /// A fact.
    pub fn compare(&mut self, predicate: IntPredicate, width: Width, a: Wire, b: Wire) -> Wire {
        use IntPredicate::*;
        match predicate {
            Ne => self.differ(a, b),
            Ult => self.circuit.latch(Some(false), |circuit, is_less| {
                let differs = circuit.xor(a, b);
                circuit.choose(differs, b, is_less)
            }),
            Slt => {
                let [a, b] = [a, b].map(|it| self.circuit.xor(it, width.at_top));
                self.compare(Ult, width, a, b)
            }
            Ugt | Sgt => self.compare(predicate.swapped(), width, b, a),
            Eq | Uge | Sge | Ule | Sle => !self.compare(predicate.inverse(), width, a, b),
        }
    }
}
