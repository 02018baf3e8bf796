//! Evaluating a formula on many inputs at once, in loops over machine words that the compiler vectorizes.

use super::Signedness::{Signed, Unsigned};
use super::{Graph, Kind, Term, fold};
use gepard_apint::ApInt;
use smallvec::SmallVec;

const BATCH_BITS: u32 = 8;
const BATCH: usize = 1 << BATCH_BITS;

type Words = [u64; BATCH];

enum Action {
    /// Which bits of an assignment it is, from this one up.
    Variable(u32),
    Operation(Kind, SmallVec<[usize; 4]>),
}

struct Step {
    action: Action,
    width: u32,
}

/// A formula over variables that have few bits between them. An assignment is those bits, as one number.
pub struct Enumeration {
    steps: Vec<Step>,
    /// Each with the position of its lowest bit.
    pub variables: Vec<(Term, u32)>,
    pub bits: u32,
}

fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

impl Enumeration {
    /// `None` if a term is wider than a word, or applies a function. `cone` is that of the formula.
    pub fn new(g: &Graph, cone: &[Term]) -> Option<Self> {
        let mut enumeration = Self { steps: Vec::new(), variables: Vec::new(), bits: 0 };
        for &term in cone {
            let node = g.node(term);
            let action = match node.kind {
                _ if node.width > 64 || enumeration.bits >= 64 => return None,
                Kind::Apply(_) if !node.args.is_empty() => return None,
                Kind::Apply(_) => {
                    enumeration.variables.push((term, enumeration.bits));
                    enumeration.bits += node.width;
                    Action::Variable(enumeration.bits - node.width)
                }
                kind => {
                    Action::Operation(kind, node.args.iter().map(|arg| cone.partition_point(|it| it < arg)).collect())
                }
            };
            enumeration.steps.push(Step { action, width: node.width });
        }
        (enumeration.bits < 64).then_some(enumeration)
    }

    /// What trying every assignment takes, in operations on words.
    pub fn cost(&self) -> u64 {
        let weight = |step: &Step| match &step.action {
            Action::Operation(Kind::Float(..) | Kind::NanOr(_), _) => 200,
            Action::Operation(Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem | Kind::MulOverflows(_), _) => 8,
            Action::Operation(_, args) => args.len().max(1) as u64,
            Action::Variable(_) => 1,
        };
        self.steps.iter().map(weight).sum::<u64>().saturating_mul(1 << self.bits.max(BATCH_BITS))
    }

    /// The least assignment that makes the formula true.
    pub fn satisfy(&self) -> Option<u64> {
        let mut values: Vec<Words> = vec![[0; BATCH]; self.steps.len()];
        (0..1u64 << self.bits).step_by(BATCH).find_map(|first| {
            for (position, Step { action, width }) in self.steps.iter().enumerate() {
                let (done, rest) = values.split_at_mut(position);
                match action {
                    Action::Variable(low) => rest[0] = std::array::from_fn(|at| (first + at as u64) >> low),
                    Action::Operation(Kind::Const(_), _) if first > 0 => continue,
                    Action::Operation(kind, args) => self.operate(kind, *width, args, done, &mut rest[0]),
                }
                rest[0].iter_mut().for_each(|word| *word &= mask(*width));
            }
            values.last()?.iter().position(|&word| word == 1).map(|at| first + at as u64)
        })
    }

    /// The bits of the result above its width are left as they fall.
    fn operate(&self, kind: &Kind, width: u32, args: &[usize], done: &[Words], out: &mut Words) {
        let arg = |index: usize| &done[args[index]];
        let bits = |index: usize| self.steps[args[index]].width;
        let unused = args.first().map_or(0, |_| 64 - bits(0));
        let signed = move |word: u64| ((word << unused) as i64) >> unused;
        macro_rules! combine {
            (|$a:ident, $b:ident, $index:ident| $result:expr) => {{
                *out = *arg(0);
                for $index in 1..args.len() {
                    out.iter_mut().zip(arg($index)).for_each(|(all, &$b)| {
                        let $a = *all;
                        *all = $result;
                    });
                }
            }};
            (|$a:ident, $b:ident| $result:expr) => {
                combine!(|$a, $b, index| $result)
            };
        }
        match *kind {
            Kind::Not => *out = arg(0).map(|a| !a),
            Kind::Extract(low) => *out = arg(0).map(|a| a >> low),
            Kind::SExt => *out = arg(0).map(|a| signed(a) as u64),
            Kind::Ite => *out = std::array::from_fn(|at| if arg(0)[at] == 1 { arg(1)[at] } else { arg(2)[at] }),
            Kind::And => combine!(|a, b| a & b),
            Kind::Xor => combine!(|a, b| a ^ b),
            Kind::Add => combine!(|a, b| a.wrapping_add(b)),
            Kind::Mul => combine!(|a, b| a.wrapping_mul(b)),
            Kind::Concat => combine!(|a, b, index| a << bits(index) | b),
            Kind::Eq => combine!(|a, b| u64::from(a == b)),
            Kind::Ult => combine!(|a, b| u64::from(a < b)),
            Kind::Slt => combine!(|a, b| u64::from(signed(a) < signed(b))),
            Kind::Shl => combine!(|a, b| if b < 64 { a << b } else { 0 }),
            Kind::LShr => combine!(|a, b| if b < 64 { a >> b } else { 0 }),
            Kind::AShr => combine!(|a, b| (signed(a) >> b.min(63)) as u64),
            Kind::UDiv => combine!(|a, b| a.checked_div(b).unwrap_or(u64::MAX)),
            Kind::URem => combine!(|a, b| a.checked_rem(b).unwrap_or(a)),
            Kind::SDiv => combine!(|a, b| match b {
                0 =>
                    if signed(a) < 0 {
                        1
                    } else {
                        u64::MAX
                    },
                _ => signed(a).wrapping_div(signed(b)) as u64,
            }),
            Kind::SRem => combine!(|a, b| if b == 0 { a } else { signed(a).wrapping_rem(signed(b)) as u64 }),
            Kind::MulOverflows(Unsigned) => {
                combine!(|a, b| u64::from(a.checked_mul(b).is_none_or(|it| it > mask(bits(0)))))
            }
            Kind::MulOverflows(Signed) => {
                combine!(|a, b| u64::from(signed(a).checked_mul(signed(b)).is_none_or(|it| signed(it as u64) != it)))
            }
            Kind::Const(_) | Kind::Apply(_) | Kind::Float(..) | Kind::NanOr(_) => {
                for (at, word) in out.iter_mut().enumerate() {
                    let values: SmallVec<[ApInt; 3]> =
                        (0..args.len()).map(|index| ApInt::new(bits(index), arg(index)[at].into())).collect();
                    *word = fold(kind, width, &values.iter().collect::<SmallVec<[_; 3]>>()).to_u64().unwrap_or(0);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::{Signedness, Symbol, Tape};

    #[test]
    fn each_operation_agrees_with_the_tape() {
        let (g, width) = (Graph::new(), 5);
        let [a, b] = [0, 1].map(|number| g.apply(Symbol::plain(number), width, &[]));
        let overflows = Signedness::BOTH.map(Kind::MulOverflows);
        let arithmetic = [
            Kind::And,
            Kind::Xor,
            Kind::Add,
            Kind::Mul,
            Kind::Shl,
            Kind::LShr,
            Kind::AShr,
            Kind::UDiv,
            Kind::URem,
            Kind::SDiv,
            Kind::SRem,
        ];
        let mut terms = vec![g.not(a), g.sext(a, 64), g.extract(a, 2, 2), g.concat(&[a, b, a]), g.ite(g.sign(a), a, b)];
        terms.extend(arithmetic.map(|kind| g.raw(kind, width, &[a, b])));
        terms.extend([Kind::Eq, Kind::Ult, Kind::Slt].into_iter().chain(overflows).map(|kind| g.raw(kind, 1, &[a, b])));
        for term in terms {
            let tape = Tape::new(&g, &[term, a, b]);
            for assignment in (0..1u64 << (2 * width)).step_by(17).chain([16 + (31 << width)]) {
                let part = |symbol| {
                    ApInt::new(
                        width,
                        (if symbol == g.symbol(a).unwrap() { assignment } else { assignment >> width }).into(),
                    )
                };
                let values = tape.evaluate(|_, symbol, _, _| part(symbol));
                let is_its_value =
                    |term: Term| g.raw(Kind::Eq, 1, &[term, g.constant(values[tape.position(term)].clone())]);
                let formula = g.raw(Kind::And, 1, &[a, b, term].map(is_its_value));
                assert_eq!(
                    Enumeration::new(&g, &g.cone(&[formula])).unwrap().satisfy(),
                    Some(assignment),
                    "{:?}",
                    g.node(term)
                );
            }
        }
    }
}
