//! Terms as decision diagrams, which settle formulas of sums, comparisons and bitwise operations without Z3.
//!
//! Bits that meet in an operation are put next to each other in the order, the most significant first. A carry or a
//! comparison then adds a few nodes for each bit, at any width. Whatever has no small diagram, such as a wide product,
//! becomes a variable; so does a function's result. "Unsatisfiable" is therefore exact, and a model must be checked.

use super::bdd::{Bit, Diagrams, Level, ONE, ZERO};
use crate::term::{Graph, Kind, Node, Term};
use gepard_apint::ApInt;
use rustc_hash::FxHashMap;

/// Narrower products, quotients and shifts by a variable are built exactly.
const EXACT_BITS: u32 = 5;
/// The same, when the factor or the divisor is a constant.
const EXACT_BITS_BY_CONSTANT: u32 = 11;
/// A wider product with a constant is exact if the constant's odd part has at most this many bits.
const SMALL_FACTOR_BITS: u32 = 6;
/// The most that one diagram may cost. A larger one would take hundreds of megabytes.
pub const MAX_DIAGRAM: u64 = 500_000;
const MAX_LEAVES: u32 = 64;
const MAX_WIDTH: u32 = 512;
/// Positions lie within this distance of 0.
const POSITIONS: i64 = 1 << 20;
/// How many steps on diagrams take as long as one of Z3's units.
const STEPS_PER_UNIT: u64 = 2;

/// The least significant bit first.
type Word = Vec<Bit>;

pub enum Decided {
    Unsat,
    /// A value for each variable.
    Maybe(Vec<(Term, ApInt)>),
    Unknown,
}

pub struct Circuit<'c> {
    g: &'c Graph,
    diagrams: Diagrams,
    /// The terms that are variables, each with the position of its lowest bit.
    leaves: Vec<(Term, i64)>,
    words: FxHashMap<Term, Word>,
}

pub fn is_opaque(g: &Graph, node: &Node) -> bool {
    let is_wide = || g.width(node.args[0]) > EXACT_BITS;
    match node.kind {
        Kind::Apply(_) | Kind::Float(..) | Kind::NanOr(_) => true,
        Kind::Mul => match g.value(node.args[0]).map(|factor| factor.abs()) {
            Some(factor) => {
                node.width > EXACT_BITS_BY_CONSTANT
                    && factor.active_bits() - factor.trailing_zeros() > SMALL_FACTOR_BITS
            }
            None => is_wide(),
        },
        Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem if g.is_const(node.args[1]) => {
            node.width > EXACT_BITS_BY_CONSTANT
        }
        Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem | Kind::MulOverflows { .. } => is_wide(),
        Kind::Shl | Kind::LShr | Kind::AShr => is_wide(),
        _ => false,
    }
}

/// Each link says that the first term's lowest bit lies that far above the second's.
fn links(g: &Graph, term: Term, node: &Node) -> Vec<(Term, Term, i64)> {
    let args = &node.args;
    match node.kind {
        Kind::Extract(low) => vec![(term, args[0], low.into())],
        Kind::Eq | Kind::Ult | Kind::Slt => vec![(args[0], args[1], 0)],
        Kind::Mul if g.is_const(args[0]) => {
            vec![(args[1], term, g.value(args[0]).map_or(0, |it| it.trailing_zeros().into()))]
        }
        Kind::Concat => {
            let mut low = i64::from(node.width);
            let link = |&part: &Term| {
                low -= i64::from(g.width(part));
                (part, term, low)
            };
            args.iter().map(link).collect()
        }
        _ => args.iter().map(|&arg| (arg, term, 0)).collect(),
    }
}

/// Terms whose positions are fixed relative to each other. Where links disagree, the first counts.
#[derive(Default)]
struct Alignment(FxHashMap<Term, (Term, i64)>);

impl Alignment {
    /// The term that stands for its group, and the distance above that one.
    fn find(&self, mut term: Term) -> (Term, i64) {
        let mut distance = 0;
        while let Some(&(next, step)) = self.0.get(&term) {
            (term, distance) = (next, distance + step);
        }
        (term, distance)
    }

    fn link(&mut self, upper: Term, lower: Term, distance: i64) {
        let ((a, above_a), (b, above_b)) = (self.find(upper), self.find(lower));
        let gap = distance + above_b - above_a;
        if a != b {
            self.0.insert(a.max(b), if a > b { (b, gap) } else { (a, -gap) });
        }
    }
}

impl<'c> Circuit<'c> {
    /// `held` is taken for a variable, whatever it is. `None` if the formulas are too large to try.
    fn new(g: &'c Graph, formulas: &[Term], held: Option<Term>, units: u64) -> Option<Self> {
        let (mut inner, mut leaves, mut pending) = (FxHashMap::default(), Vec::new(), formulas.to_vec());
        while let Some(term) = pending.pop() {
            if !inner.contains_key(&term) && !leaves.contains(&term) {
                let node = g.node(term);
                if node.width > MAX_WIDTH || leaves.len() == MAX_LEAVES as usize {
                    return None;
                } else if held == Some(term) || is_opaque(g, &node) {
                    leaves.push(term);
                } else {
                    pending.extend(&node.args);
                    inner.insert(term, node);
                }
            }
        }
        let mut inner: Vec<(Term, Node)> = inner.into_iter().collect();
        inner.sort_unstable_by_key(|entry| entry.0);
        leaves.sort_unstable();
        let (mut alignment, is_word) = (Alignment::default(), |term: Term| g.width(term) > 1 && !g.is_const(term));
        for (upper, lower, distance) in inner.iter().flat_map(|(term, node)| links(g, *term, node)) {
            if is_word(upper) && is_word(lower) {
                alignment.link(upper, lower, distance);
            }
        }
        // Groups that share no operation only meet in conditions, so each gets a stretch of its own. Conditions go first.
        let mut groups: Vec<Term> = leaves.iter().map(|&leaf| alignment.find(leaf).0).collect();
        groups.sort_unstable_by_key(|&group| (std::cmp::Reverse(g.width(group)), group));
        groups.dedup();
        let position = |&leaf: &Term| {
            let (group, distance) = alignment.find(leaf);
            let stretch = groups.iter().position(|&other| other == group).unwrap_or(0) as i64;
            (leaf, stretch * 4 * i64::from(MAX_WIDTH) + distance.clamp(-POSITIONS / 2, POSITIONS / 2))
        };
        let leaves = leaves.iter().map(position).collect();
        let diagrams = Diagrams::new(units.min(MAX_DIAGRAM) * STEPS_PER_UNIT);
        let mut circuit = Self { g, diagrams, leaves, words: FxHashMap::default() };
        for (index, (leaf, _)) in circuit.leaves.clone().into_iter().enumerate() {
            let mut word: Word =
                (0..g.active_bits(leaf)).map(|bit| circuit.diagrams.variable(circuit.level(index, bit))).collect();
            word.resize(g.width(leaf) as usize, ZERO);
            circuit.words.insert(leaf, word);
        }
        for (term, node) in inner {
            if circuit.diagrams.is_exhausted() {
                break;
            }
            circuit.diagrams.steps += 2 + u64::from(node.width) / 8;
            let word = circuit.build(&node);
            circuit.words.insert(term, word);
        }
        Some(circuit)
    }

    fn level(&self, leaf: usize, bit: u32) -> Level {
        (POSITIONS - self.leaves[leaf].1 - i64::from(bit)) as Level * MAX_LEAVES + leaf as Level
    }

    /// The conjunction of the formulas, unless it takes more than `budget`. What it took is subtracted.
    fn conjunction(g: &'c Graph, formulas: &[Term], held: Option<Term>, budget: &mut u64) -> Option<(Self, Bit)> {
        let mut circuit = Self::new(g, formulas, held, *budget)?;
        let mut all = ONE;
        for formula in formulas {
            all = circuit.words.get(formula).map(|word| word[0]).map_or(all, |bit| circuit.diagrams.and(all, bit));
        }
        *budget = budget.saturating_sub(circuit.diagrams.steps / STEPS_PER_UNIT);
        (!circuit.diagrams.is_exhausted()).then_some((circuit, all))
    }

    pub fn decide(g: &'c Graph, formula: Term, budget: &mut u64) -> Decided {
        match Self::conjunction(g, &[formula], None, budget) {
            None => Decided::Unknown,
            Some((_, ZERO)) => Decided::Unsat,
            Some((circuit, all)) => {
                let ones = circuit.diagrams.witness(all);
                let value = |(index, &(leaf, _)): (usize, &(Term, i64))| {
                    let width = g.width(leaf);
                    let set = (0..width).filter(|&bit| ones.binary_search(&circuit.level(index, bit)).is_ok());
                    (leaf, set.fold(ApInt::zero(width), |value, bit| value.or(&ApInt::one_bit(width, bit))))
                };
                Decided::Maybe(circuit.leaves.iter().enumerate().map(value).collect())
            }
        }
    }

    /// All values of `term` that the conditions allow, if they speak of nothing else and allow at most `most`.
    pub fn values(g: &'c Graph, term: Term, conditions: &[Term], most: usize, budget: &mut u64) -> Option<Vec<ApInt>> {
        let (circuit, all) = Self::conjunction(g, conditions, Some(term), budget)?;
        if !matches!(circuit.leaves[..], [(only, _)] if only == term) {
            return None;
        }
        let width = g.width(term);
        let (mut found, mut pending) = (Vec::new(), vec![(all, g.active_bits(term), ApInt::zero(width))]);
        while let Some((rest, bits, value)) = pending.pop() {
            match bits.checked_sub(1) {
                _ if rest == ZERO => {}
                None if found.len() == most => return None,
                None => found.push(value),
                Some(bit) => {
                    let [low, high] = circuit.diagrams.branches(rest, circuit.level(0, bit));
                    pending.extend((high != ZERO).then(|| (high, bit, value.or(&ApInt::one_bit(width, bit)))));
                    pending.push((low, bit, value));
                }
            }
        }
        Some(found)
    }

    fn build(&mut self, node: &Node) -> Word {
        let (args, width): (Vec<Word>, _) =
            (node.args.iter().map(|arg| self.words[arg].clone()).collect(), node.width as usize);
        let mut fold = |op: fn(&mut Self, &[Bit], &[Bit]) -> Word| {
            args[1..].iter().fold(args[0].clone(), |all, arg| op(self, &all, arg))
        };
        match node.kind {
            Kind::Const(ref value) => constant(value),
            Kind::Not => complement(&args[0]),
            Kind::And => fold(|circuit, a, b| a.iter().zip(b).map(|(&a, &b)| circuit.diagrams.and(a, b)).collect()),
            Kind::Xor => fold(|circuit, a, b| a.iter().zip(b).map(|(&a, &b)| circuit.diagrams.xor(a, b)).collect()),
            Kind::Add => fold(|circuit, a, b| circuit.add(a, b, ZERO)),
            Kind::Mul => match self.g.value(node.args[0]).filter(ApInt::is_negative) {
                Some(factor) => {
                    let product = self.multiply(&constant(&factor.neg()), &args[1]);
                    self.negate_if(ONE, &product)
                }
                None => args[1..].iter().fold(args[0].clone(), |all, arg| self.multiply(&all, arg)),
            },
            Kind::UDiv | Kind::URem => self.divide(&args[0], &args[1])[usize::from(node.kind == Kind::URem)].clone(),
            Kind::SDiv | Kind::SRem => {
                let signs = [args[0][width - 1], args[1][width - 1]];
                let [a, b] = [0, 1].map(|index| self.negate_if(signs[index], &args[index]));
                let ([quotient, remainder], differ) = (self.divide(&a, &b), self.diagrams.xor(signs[0], signs[1]));
                if node.kind == Kind::SDiv {
                    self.negate_if(differ, &quotient)
                } else {
                    self.negate_if(signs[0], &remainder)
                }
            }
            Kind::Shl | Kind::LShr | Kind::AShr => self.shift(&node.kind, &args[0], &args[1]),
            Kind::Concat => args.into_iter().rev().flatten().collect(),
            Kind::Extract(low) => args[0][low as usize..][..width].to_vec(),
            Kind::SExt => extended(&args[0], true, width),
            Kind::Eq => vec![self.equal(&args[0], &args[1])],
            Kind::Ult => vec![self.less(&args[0], &args[1])],
            Kind::Slt => {
                let (mut a, mut b, top) = (args[0].clone(), args[1].clone(), args[0].len() - 1);
                (a[top], b[top]) = (!a[top], !b[top]);
                vec![self.less(&a, &b)]
            }
            Kind::Ite => self.select(args[0][0], &args[1], &args[2]),
            Kind::MulOverflows { signed } => {
                let narrow = args[0].len();
                let product =
                    self.multiply(&extended(&args[0], signed, 2 * narrow), &extended(&args[1], signed, 2 * narrow));
                vec![!self.equal(&product, &extended(&product[..narrow], signed, 2 * narrow))]
            }
            Kind::Apply(_) | Kind::Float(..) | Kind::NanOr(_) => unreachable!("these are variables"),
        }
    }

    fn select(&mut self, condition: Bit, then: &[Bit], otherwise: &[Bit]) -> Word {
        then.iter().zip(otherwise).map(|(&a, &b)| self.diagrams.ite(condition, a, b)).collect()
    }

    fn equal(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        a.iter().zip(b).fold(ONE, |all, (&a, &b)| {
            let differ = self.diagrams.xor(a, b);
            self.diagrams.and(all, !differ)
        })
    }

    fn less(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        a.iter().zip(b).fold(ZERO, |below, (&a, &b)| {
            let differ = self.diagrams.xor(a, b);
            self.diagrams.ite(differ, b, below)
        })
    }

    fn add(&mut self, a: &[Bit], b: &[Bit], mut carry: Bit) -> Word {
        let bit = |(&a, &b): (&Bit, &Bit)| {
            let differ = self.diagrams.xor(a, b);
            let sum = self.diagrams.xor(differ, carry);
            carry = self.diagrams.ite(differ, carry, a);
            sum
        };
        a.iter().zip(b).map(bit).collect()
    }

    fn negate_if(&mut self, condition: Bit, word: &[Bit]) -> Word {
        let flipped = self.select(condition, &complement(word), word);
        self.add(&flipped, &vec![ZERO; word.len()], condition)
    }

    fn multiply(&mut self, a: &[Bit], b: &[Bit]) -> Word {
        let zero = vec![ZERO; a.len()];
        a.iter().enumerate().filter(|(_, bit)| **bit != ZERO).fold(zero.clone(), |sum, (position, &bit)| {
            let addend = self.select(bit, &[&zero[..position], b].concat(), &zero);
            self.add(&sum, &addend, ZERO)
        })
    }

    /// The quotient and the remainder. By zero, they are all ones and the dividend.
    fn divide(&mut self, a: &[Bit], b: &[Bit]) -> [Word; 2] {
        let (width, divisor) = (a.len(), extended(b, false, a.len() + 1));
        let (mut quotient, mut remainder) = (vec![ZERO; width], vec![ZERO; width]);
        for position in (0..width).rev() {
            remainder.insert(0, a[position]);
            quotient[position] = !self.less(&remainder, &divisor);
            let reduced = self.add(&remainder, &complement(&divisor), ONE);
            remainder = self.select(quotient[position], &reduced[..width], &remainder);
        }
        [quotient, remainder]
    }

    fn shift(&mut self, kind: &Kind, word: &[Bit], amount: &[Bit]) -> Word {
        let (width, fill) = (word.len(), if *kind == Kind::AShr { word[word.len() - 1] } else { ZERO });
        amount.iter().enumerate().fold(word.to_vec(), |word, (power, &bit)| {
            let from = |index: usize| {
                if *kind == Kind::Shl { index.checked_sub(1 << power) } else { Some(index + (1 << power)) }
            };
            let moved: Word =
                (0..width).map(|index| from(index).and_then(|it| word.get(it)).copied().unwrap_or(fill)).collect();
            self.select(bit, &moved, &word)
        })
    }
}

fn constant(value: &ApInt) -> Word {
    (0..value.width()).map(|bit| if value.bit(bit) { ONE } else { ZERO }).collect()
}

fn complement(word: &[Bit]) -> Word {
    word.iter().map(|&bit| !bit).collect()
}

fn extended(word: &[Bit], signed: bool, width: usize) -> Word {
    let mut wide = word.to_vec();
    wide.resize(width, if signed { word[word.len() - 1] } else { ZERO });
    wide
}
