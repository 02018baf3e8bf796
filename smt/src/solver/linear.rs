//! Terms as linear integer arithmetic, which decides in moments the reasoning about offsets, bounds and trip counts
//! that takes a SAT solver seconds at 64 bits.
//!
//! A term stands for its unsigned value. Whatever is not linear becomes a variable that only keeps its range, so this
//! can show a formula unsatisfiable and nothing else.

use super::ffi::{Context, Handle};
use super::sums::Sums;
use crate::term::{Graph, Kind, Node, Term};
use gepard_apint::ApInt;
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

/// Narrower slices are mostly alignment checks, whose divisibility conditions can stall the solver.
const MIN_SLICE_BITS: u32 = 7;

pub struct Linear<'l> {
    z3: &'l Context,
    g: &'l Graph,
    integer: Handle,
    sums: Sums,
    done: FxHashMap<Term, Handle>,
    /// The ranges and definitions of the variables.
    pub assertions: Vec<Handle>,
    names: i32,
}

fn power(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}

impl<'l> Linear<'l> {
    pub fn new(z3: &'l Context, g: &'l Graph, formulas: &[Term]) -> Self {
        let mut linear = Self {
            z3,
            g,
            integer: z3.mk_int_sort(),
            sums: Sums::new(g, &g.cone(formulas)),
            done: FxHashMap::default(),
            assertions: Vec::new(),
            names: 1 << 27,
        };
        let mut pending = formulas.to_vec();
        while let Some(&term) = pending.last() {
            let (node, before) = (g.node(term), pending.len());
            if !linear.done.contains_key(&term) {
                pending.extend(linear.operands(term, &node).into_iter().filter(|it| !linear.done.contains_key(it)));
                if pending.len() > before {
                    continue;
                }
                let handle = linear.translate(term, &node);
                linear.done.insert(term, handle);
            }
            pending.pop();
        }
        linear.assertions.extend(formulas.iter().map(|formula| linear.done[formula]).collect::<Vec<_>>());
        linear
    }

    /// The summands of a sum or a scaled term, each with its coefficient taken as signed.
    fn summands(&self, term: Term, node: &Node) -> Option<Vec<(BigInt, Term)>> {
        let scaled = |args: &[Term]| Some((self.g.value(args[0])?.to_signed(), args[1]));
        let summand =
            |&term: &Term| self.g.args_if(term, &Kind::Mul).and_then(|args| scaled(&args)).unwrap_or((1.into(), term));
        match node.kind {
            Kind::Add => {
                Some(self.sums.parts(self.g, term).as_deref().unwrap_or(&node.args).iter().map(summand).collect())
            }
            Kind::Mul => Some(vec![scaled(&node.args)?]),
            _ => None,
        }
    }

    /// The terms that the translation of a node looks at.
    fn operands(&self, term: Term, node: &Node) -> Vec<Term> {
        let is_sign = |low: u32| low + 1 == self.g.width(node.args[0]);
        match node.kind {
            Kind::Add | Kind::Mul => {
                self.summands(term, node).unwrap_or_default().into_iter().map(|summand| summand.1).collect()
            }
            Kind::Extract(low) if node.width < MIN_SLICE_BITS && !is_sign(low + node.width - 1) => Vec::new(),
            Kind::Xor if node.width > 1 => Vec::new(),
            Kind::Apply(_) | Kind::Float(..) | Kind::NanOr(_) | Kind::MulOverflows { .. } => Vec::new(),
            Kind::SDiv | Kind::SRem | Kind::Shl | Kind::AShr => Vec::new(),
            _ => node.args.to_vec(),
        }
    }

    fn number(&self, value: &BigInt) -> Handle {
        self.z3.numeral(value.to_string(), self.integer)
    }

    fn variable(&mut self, sort: Handle) -> Handle {
        self.names += 1;
        self.z3.mk_const(self.z3.mk_int_symbol(self.names), sort)
    }

    fn bound(&mut self, value: Handle, bits: u32) -> Handle {
        self.assertions
            .extend([self.z3.mk_le(self.number(&0.into()), value), self.z3.mk_lt(value, self.number(&power(bits)))]);
        value
    }

    fn ranged(&mut self, bits: u32) -> Handle {
        let variable = self.variable(self.integer);
        self.bound(variable, bits)
    }

    fn unsigned(&self, term: Term) -> Handle {
        match self.g.width(term) {
            1 => self.z3.mk_ite(self.done[&term], self.number(&1.into()), self.number(&0.into())),
            _ => self.done[&term],
        }
    }

    fn combination(&self, parts: impl IntoIterator<Item = (BigInt, Handle)>) -> Handle {
        self.z3.sum(
            &parts.into_iter().map(|(factor, part)| self.z3.product(self.number(&factor), part)).collect::<Vec<_>>(),
        )
    }

    fn plus(&self, value: Handle, constant: BigInt) -> Handle {
        self.z3.sum(&[value, self.number(&constant)])
    }

    fn is_negative(&self, term: Term) -> Handle {
        self.z3.mk_le(self.number(&power(self.g.width(term) - 1)), self.unsigned(term))
    }

    fn signed(&self, term: Term) -> Handle {
        let value = self.unsigned(term);
        self.z3.mk_ite(self.is_negative(term), self.plus(value, -power(self.g.width(term))), value)
    }

    /// A sum, brought back into the range of its width.
    fn wrapped(&mut self, summands: Vec<(BigInt, Term)>, width: u32) -> Handle {
        let (g, z3) = (self.g, self.z3);
        let (mut least, mut greatest, mut parts) = (BigInt::ZERO, BigInt::ZERO, Vec::new());
        for (factor, term) in summands {
            let (value, low, high) = match (g.value(term), g.args_if(term, &Kind::SExt)) {
                (Some(constant), _) => (self.number(&constant.to_signed()), constant.to_signed(), constant.to_signed()),
                (_, Some(args)) => (self.signed(args[0]), -power(g.width(args[0]) - 1), power(g.width(args[0]) - 1)),
                // A scaled index is mostly known not to overflow as a signed number.
                _ if factor.magnitude().bits() > 1 && g.active_bits(term) == width => {
                    (self.signed(term), -power(width - 1), power(width - 1) - 1)
                }
                _ => (self.unsigned(term), BigInt::ZERO, power(g.active_bits(term)) - 1),
            };
            let (a, b) = (&factor * low, &factor * high);
            (least, greatest) = (least + (&a).min(&b), greatest + (&a).max(&b));
            parts.push((factor, value));
        }
        let (sum, first, last) = (self.combination(parts), least >> width, greatest >> width);
        let less = |wraps: &BigInt| self.plus(sum, -(wraps << width));
        match u8::try_from(&last - &first) {
            Ok(count @ 0..=2) => (1..=count).fold(less(&first), |fewer, more| {
                let wraps = &first + more;
                z3.mk_ite(z3.mk_le(self.number(&(&wraps << width)), sum), less(&wraps), fewer)
            }),
            _ => {
                let wraps = self.variable(self.integer);
                self.assertions.extend([z3.mk_le(self.number(&first), wraps), z3.mk_le(wraps, self.number(&last))]);
                self.bound(self.combination([(1.into(), sum), (-power(width), wraps)]), width)
            }
        }
    }

    /// The quotient and the remainder by a constant that is not zero.
    fn divide(&mut self, dividend: Handle, bits: u32, divisor: BigInt) -> [Handle; 2] {
        let quotient = self.ranged(bits);
        let remainder = self.combination([(1.into(), dividend), (-&divisor, quotient)]);
        self.assertions.extend([
            self.z3.mk_le(self.number(&0.into()), remainder),
            self.z3.mk_lt(remainder, self.number(&divisor)),
        ]);
        [quotient, remainder]
    }

    /// The `width` bits of a term from bit `low` up.
    fn slice(&mut self, term: Term, low: u32, width: u32) -> Handle {
        let (mut value, bits) = (self.unsigned(term), self.g.active_bits(term));
        if low + width < bits {
            value = self.divide(value, bits, power(low + width))[1];
        }
        if low > 0 { self.divide(value, width, power(low))[0] } else { value }
    }

    fn translate(&mut self, term: Term, node: &Node) -> Handle {
        let (g, z3, width, args) = (self.g, self.z3, node.width, &node.args);
        let opaque = self.operands(term, node).is_empty();
        let handle = |index: usize| self.done[&args[index]];
        match node.kind {
            Kind::Const(ref value) if width == 1 => {
                if value.is_zero() {
                    z3.mk_false()
                } else {
                    z3.mk_true()
                }
            }
            Kind::Const(ref value) => self.number(&value.to_unsigned().into()),
            _ if opaque && width == 1 => self.variable(z3.mk_bool_sort()),
            _ if opaque => self.ranged(g.active_bits(term)),
            Kind::Ite => z3.mk_ite(handle(0), handle(1), handle(2)),
            Kind::Eq => z3.mk_eq(handle(0), handle(1)),
            Kind::Ult => z3.mk_lt(self.unsigned(args[0]), self.unsigned(args[1])),
            Kind::Slt => z3.mk_lt(self.signed(args[0]), self.signed(args[1])),
            Kind::Not if width == 1 => z3.mk_not(handle(0)),
            Kind::And if width == 1 => z3.all(&(0..args.len()).map(handle).collect::<Vec<_>>()),
            Kind::Xor => (1..args.len()).fold(handle(0), |all, index| z3.mk_xor(all, handle(index))),
            Kind::Extract(_) if width == 1 => self.is_negative(args[0]),
            _ if width == 1 => self.variable(z3.mk_bool_sort()),
            Kind::Not => self.plus(self.combination([((-1).into(), handle(0))]), power(width) - 1),
            Kind::Add | Kind::Mul => self.wrapped(self.summands(term, node).unwrap_or_default(), width),
            Kind::Extract(low) => self.slice(args[0], low, width),
            Kind::SExt => {
                let value = self.unsigned(args[0]);
                z3.mk_ite(self.is_negative(args[0]), self.plus(value, power(width) - power(g.width(args[0]))), value)
            }
            Kind::Concat => {
                let mut low = width;
                self.combination(args.iter().map(|&part| {
                    low -= g.width(part);
                    (power(low), self.unsigned(part))
                }))
            }
            _ => self.no_larger(term, node),
        }
    }

    /// `and`, unsigned division and right shifts, which are exact for some constants and otherwise only bounded.
    fn no_larger(&mut self, term: Term, node: &Node) -> Handle {
        let (g, args, width) = (self.g, &node.args, node.width);
        let constant = g.value(args[1]).filter(|constant| args.len() == 2 && !constant.is_zero());
        let is_contiguous = |mask: &ApInt| mask.active_bits() - mask.trailing_zeros() == mask.count_ones();
        match (&node.kind, constant) {
            (Kind::And, Some(mask)) if is_contiguous(&mask) && mask.count_ones() >= MIN_SLICE_BITS => {
                let kept = self.slice(args[0], mask.trailing_zeros(), mask.count_ones());
                self.combination([(power(mask.trailing_zeros()), kept)])
            }
            (Kind::UDiv | Kind::URem, Some(divisor)) => {
                self.divide(self.unsigned(args[0]), width, divisor.to_unsigned().into())
                    [usize::from(node.kind == Kind::URem)]
            }
            (kind, _) => {
                let value = self.ranged(g.active_bits(term));
                let limits = match kind {
                    Kind::And => args.len(),
                    Kind::UDiv => 0,
                    _ => 1,
                };
                self.assertions
                    .extend(args[..limits].iter().map(|arg| self.z3.mk_le(value, self.done[arg])).collect::<Vec<_>>());
                value
            }
        }
    }
}
